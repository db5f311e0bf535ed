package routine

import (
	"math"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
)

// paramLength is the flag and the four entries of a modified rotation.
const paramLength = 5

// The plane rotations.
var (
	Rot = define(Routine{
		Name: "rot", Args: []Arg{N, vector("x", Read|Write), vector("y", Read|Write), scalarName("c"), scalarName("s"), Batch},
		Types: logging("b_type=c c_type=s", []Types{
			{All: f32}, {All: f64},
			{Name: "csrot", All: c64, But: but{"c": f32, "s": f32}}, {Name: "zdrot", All: c128, But: but{"c": f64, "s": f64}},
			{All: c64, But: but{"c": f32}}, {All: c128, But: but{"c": f64}},
			{All: f16, Exec: f32}, {All: bf16, Exec: f32}, {All: f32, Exec: f32}, {All: f64, Exec: f64},
			{All: c64, But: but{"c": f32, "s": f32}, Exec: c64}, {All: c128, But: but{"c": f64, "s": f64}, Exec: c128},
			{All: c64, Exec: c64}, {All: c128, Exec: c128},
		}),
		Plan: planRot, Flops: flops(6, 20), Log: Logging{BenchFirst: "a_type b_type c_type compute_type", Columns: pairColumns},
		Trial: Trial{Set: "stream", Scalars: []float64{0.6, 0.8}},
	})
	Rotg = define(Routine{
		Name: "rotg", Args: []Arg{values("a", Read|Write, 1), values("b", Read|Write, 1), values("c", Write, 1), values("s", Write, 1), Batch},
		Types: logging("b_type=c", []Types{{All: f32}, {All: f64}, {All: c64, But: but{"c": f32}}, {All: c128, But: but{"c": f64}}}),
		Plan:  perBatch(kernel.Rotg), Log: Logging{Keys: map[string]string{"stride_s": "stride_d"}, NoBytes: true}, Trial: Trial{Set: "rotations"},
	})
	Rotm = define(Routine{
		Name: "rotm",
		Args: []Arg{
			N, vector("x", Read|Write), vector("y", Read|Write),
			OperandSpec{Name: "param", Kind: Values, Access: Read, Count: paramLength, ByValue: true}, Batch,
		},
		Types: each(f32, f64), Check: checkRotm, Plan: planRotm, Flops: flops(6, 0),
		Log:   Logging{Keys: map[string]string{"stride_param": "stride_c"}, Unlogged: "stride_param", Columns: pairColumns},
		Trial: Trial{Adjust: rotmParam, Set: "stream", Values: []float64{-1, 0.6, -0.8, 0.8, 0.6}},
	})
	Rotmg = define(Routine{
		Name: "rotmg",
		Args: []Arg{
			values("d1", Read|Write, 1).over("y1"), values("d2", Read|Write, 1).over("y1"), values("x1", Read|Write, 1).over("y1"),
			values("y1", Read, 1), values("param", Write, paramLength), Batch,
		},
		Types: each(f32, f64), Plan: perBatch(kernel.Rotmg), Trial: Trial{Adjust: rotmgWeights, Set: "rotations"},
		Log: Logging{
			Keys: map[string]string{
				"stride_d1": "stride_a", "stride_d2": "stride_b", "stride_x1": "stride_x", "stride_y1": "stride_y", "stride_param": "stride_c",
			},
			BenchFirst: "precision batch_count stride_a stride_b stride_c", ProfileFirst: "stride_a stride_b stride_c", NoBytes: true,
		},
	})
)

func checkRotm(c *Call) (Verdict, error) {
	const param, identity = 2, -2
	if c.IsEmpty() {
		return DoNothing, nil
	}
	if err := c.nullOperand(param); err != nil {
		return DoNothing, err
	}
	p := &c.Operands[param]
	if p.Host == nil {
		return Compute, c.nulls()
	}
	shared := c.Form == Plain || c.Form == StridedBatched && p.Stride == 0
	if shared && len(p.Host) >= p.Type.Size() && p.Type.Get(p.Host) == identity {
		return DoNothing, nil
	}
	if err := c.nulls(); err != nil || c.Form == Plain {
		return Compute, err
	}
	return DoNothing, status.Because(status.NotImplemented, "a batched call with param on the host")
}

func planRot(p *Placed) kernel.Job {
	job := p.elementwise(kernel.Rot, 1)
	// Only the real part of c counts, even where rot_ex stores it as complex.
	job.Scalars[0].Narrow = job.Scalars[0].Narrow || job.Type.IsComplex()
	return job
}

func planRotm(p *Placed) kernel.Job {
	job := p.elementwise(kernel.Rotm, 1)
	param := &p.Operands[2]
	// The shader finds a batch's entries from the first.
	job.Operands[2].Steps[0] = 0
	if param.Host == nil {
		return job
	}
	var h [paramLength]complex128
	for i := range h {
		h[i] = param.Type.Get(param.Host[i*param.Type.Size():])
	}
	switch flag := real(h[0]); {
	case flag < 0:
	case flag == 0:
		h[1], h[4] = 1, 1
	default:
		h[2], h[3] = -1, 1
	}
	job.Raw, job.Flags = new([2][16]byte), kernel.HostParam
	for i, entry := range h[1:] {
		param.Type.Put(job.Raw[i/2][i%2*8:], entry)
	}
	return job
}

// rotmParam cycles through the flags, and poisons the entries that a flag implies.
func rotmParam(operand, k, seed int, value float64) float64 {
	flag := seed&3 - 2
	switch diagonal := k == 1 || k == 4; {
	case operand != 2:
		return value
	case k == 0:
		return float64(flag)
	case flag == -2 || flag == 0 && diagonal || flag == 1 && !diagonal:
		return math.NaN()
	}
	return value
}

// rotmgWeights makes most weights positive: a negative d1 only gives zeros.
func rotmgWeights(operand, _, seed int, value float64) float64 {
	if operand < 2 && seed&3 != operand {
		return math.Abs(value)
	}
	return value
}
