package sweep

import (
	"bytes"
	"cmp"
	"slices"
	"time"
)

// workload is a job that is ready to run in a library.
type workload struct {
	*data
	library library
	call    func() error
	// output reads what the call wrote.
	output func(place, []byte) error
}

func prepare(l library, p problem) (w *workload, err error) {
	w = &workload{data: newData(p.job()), library: l, output: l.read}
	if err := w.fill(l); err != nil {
		return nil, err
	}
	x, y, size := place{slot: 0}, place{slot: 1}, p.n*p.typ.Size()
	switch p.method {
	case memcpy:
		w.call = func() error { return l.copy(y, x, size) }
	case upload:
		host := bytes.Repeat(encode(p.typ, w.patterns[0]...), p.n/period+1)[:size]
		w.call = func() error { return l.write(y, host) }
	case download:
		host := w.outputOnHost(size)
		w.call = func() error { return l.read(x, host) }
	case blocking:
		w.call, err = l.bind(w.job, w.outputOnHost(p.typ.Size()))
	default:
		w.call, err = l.bind(w.job, nil)
	}
	return w, err
}

func (w *workload) outputOnHost(size int) []byte {
	host := make([]byte, size)
	w.output = func(at place, data []byte) error {
		copy(data, host[at.offset:])
		return nil
	}
	return host
}

// sample is the wall time of that many calls between two waits.
func (w *workload) sample(calls int) (time.Duration, error) {
	if w.makesRotation() {
		if err := cmp.Or(w.fill(w.library), w.library.wait()); err != nil {
			return 0, err
		}
	}
	start := time.Now()
	err := cmp.Or(repeat(calls, w.call), w.library.wait())
	return time.Since(start), err
}

// warmUp finds how many calls fill a sample, and how long they took.
func (w *workload) warmUp(length time.Duration) (calls int, took time.Duration, err error) {
	most := 1 << 16
	if w.makesRotation() {
		most = 8
	}
	for calls = 1; ; {
		if took, err = w.sample(calls); err != nil {
			return 0, 0, err
		}
		enough := min(most, int(float64(calls)*float64(length)/float64(max(took, 1)))+1)
		if took >= length/2 || calls == most {
			return max(calls, enough), took, nil
		}
		calls = enough
	}
}

// time is the median time of one call, in microseconds. Calls that outlast a sample get fewer samples.
func (w *workload) time(length time.Duration) (float64, error) {
	calls, took, err := w.warmUp(length)
	times := make([]time.Duration, 5)
	switch {
	case took > 8*length:
		times = times[:1]
	case took > 2*length:
		times = times[:3]
	}
	for i := 0; i < len(times) && err == nil; i++ {
		times[i], err = w.sample(calls)
	}
	slices.Sort(times)
	if w.method == replayed {
		calls *= replayLength
	}
	return microseconds(times[len(times)/2]) / float64(max(calls, 1)), err
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// timing is the outcome of a measurement. After a wrong result it has both a time and an error.
type timing struct {
	us  float64
	err error
}

// verified prepares p and checks one call of it. With a wrong result, it still returns the workload.
func verified(l library, p problem, tolerance float64) (*workload, error) {
	var ordinaryErr error
	if ordinary := p; p.zeros {
		// On zeros, a call in place that did nothing would pass.
		ordinary.zeros = false
		_, ordinaryErr = verified(l, ordinary, tolerance)
	}
	w, err := prepare(l, p)
	if err == nil {
		err = w.call()
	}
	if err = cmp.Or(err, l.wait()); err != nil {
		return nil, err
	}
	return w, cmp.Or(ordinaryErr, w.check(w.output, tolerance))
}

func measure(l library, p problem, length time.Duration, tolerance float64) timing {
	w, verdict := verified(l, p, tolerance)
	if w == nil {
		return timing{err: verdict}
	}
	us, err := w.time(length)
	if err != nil {
		return timing{err: err}
	}
	return timing{us, verdict}
}
