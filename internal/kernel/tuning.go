package kernel

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/vkblas/vkblas/internal/dtype"
)

// Tuning holds the fastest tile for large products, by the Name of a Trial.
type Tuning map[string]Tile

// Trial is one choice for tuning to make: time a large Gemm of Input and Output with each of Tiles as its Tile.
type Trial struct {
	Name          string
	Input, Output dtype.Type
	Tiles         []Tile
	// InUse is the tile that the launcher takes now.
	InUse Tile
}

// Trials lists the choices that this device has.
func (l *Launcher) Trials() (trials []Trial) {
	for _, input := range []dtype.Type{dtype.F32, dtype.C64, dtype.F64, dtype.C128, dtype.F16, dtype.I8} {
		matrixUnits := input.Compute() != input
		if input.Real() == dtype.F64 && !l.Float64 || input.Is16Bit() && !l.Storage16 || matrixUnits && !l.hasMatrixUnits(input) {
			continue
		}
		set := tilesOf(input, matrixUnits)
		trials = append(trials, Trial{set.name, input, input.Compute(), l.fitting(l.largeTiles(set), input), l.largeTile(set, input)})
	}
	return trials
}

// tuningFile is what the cache holds for one device and driver.
type tuningFile struct {
	// Kernels is a digest of the code that was timed.
	Kernels string
	Tiles   Tuning
}

func kernelsDigest() string {
	hash := sha256.New()
	for _, k := range []*Kernel{tiledKernels.fused, matrixKernel} {
		code, _ := k.Module("f16") // it is embedded, and changes whenever the kernel's other builds do
		hash.Write(code)
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// TuningPath is where this device's tuning is kept, in the user's cache directory.
func (l *Launcher) TuningPath() (string, error) {
	dir, err := os.UserCacheDir()
	name := fmt.Sprintf("tiles-%04x-%04x-%.6x.json", l.VendorID, l.DeviceID, sha256.Sum256([]byte(l.Name+"\n"+l.Driver)))
	return filepath.Join(dir, "vkblas", name), err
}

// SaveTuning uses the tiles from now on, and keeps them for every later launcher on this device and driver.
func (l *Launcher) SaveTuning(tuning Tuning) error {
	if !l.offers(tuning) {
		return fmt.Errorf("not all of %v are tiles of this device's trials", tuning)
	}
	tuning = maps.Clone(tuning)
	l.tuning.Store(&tuning)
	path, err := l.TuningPath()
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(tuningFile{kernelsDigest(), tuning}, "", "\t")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return maybe.WriteFile(path, append(text, '\n'), 0o644)
}

func (l *Launcher) offers(tuning Tuning) bool {
	trials := l.Trials()
	for name, tile := range tuning {
		if !slices.ContainsFunc(trials, func(t Trial) bool { return t.Name == name && slices.Contains(t.Tiles, tile) }) {
			return false
		}
	}
	return true
}

// loadTuning ignores a file that is missing, damaged or stale.
func (l *Launcher) loadTuning() {
	path, err := l.TuningPath()
	if err != nil {
		return
	}
	var file tuningFile
	if text, err := os.ReadFile(path); err == nil && json.Unmarshal(text, &file) == nil && file.Kernels == kernelsDigest() && l.offers(file.Tiles) {
		l.tuning.Store(&file.Tiles)
	}
}
