package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/prometheus/procfs"

	"github.com/muster-dev/muster/e2e/tools"
)

// A figure is the samples of one cell of one table.
type figure struct {
	Table   string    `json:"table"`
	Row     string    `json:"row"`
	Column  string    `json:"column"`
	Samples []float64 `json:"samples"`
}

type figures []figure

func (all figures) index(table, row, column string) int {
	return slices.IndexFunc(all, func(f figure) bool { return f.Table == table && f.Row == row && f.Column == column })
}

func (all *figures) add(table, row, column string, sample float64) {
	i := all.index(table, row, column)
	if i < 0 {
		i, *all = len(*all), append(*all, figure{Table: table, Row: row, Column: column})
	}
	(*all)[i].Samples = append((*all)[i].Samples, math.Round(sample*1000)/1000)
}

// median is NaN for a figure that was not measured, and so is all that is worked out from it.
func (all figures) median(table, row, column string) float64 {
	if i := all.index(table, row, column); i >= 0 {
		return quantile(all[i].Samples, 0.5)
	}
	return math.NaN()
}

// quantile interpolates between the two nearest samples.
func quantile(samples []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	at := q * float64(len(sorted)-1)
	below, above := sorted[int(at)], sorted[int(math.Ceil(at))]
	return below + (above-below)*(at-math.Floor(at))
}

// A run is one measure's figures, and the conditions that they were taken under.
type run struct {
	Date    string `json:"date"`
	CPU     string `json:"cpu"`
	Cores   int    `json:"cores"`
	Go      string `json:"go"`
	Rounds  int    `json:"rounds"`
	Seconds int    `json:"seconds"`
	// LoadBefore and LoadAfter are the machine's load average over one minute.
	LoadBefore float64 `json:"loadBefore"`
	LoadAfter  float64 `json:"loadAfter"`
	Figures    figures `json:"figures"`
}

// results go by the name of a measure.
type results map[string]run

func (r results) figures() (all figures) {
	for _, m := range measures {
		all = append(all, r[m.name].Figures...)
	}
	return all
}

func observe(b *bench, work func() error) (run, error) {
	machine, err := procfs.NewDefaultFS()
	if err != nil {
		return run{}, err
	}
	cpus, cpuErr := machine.CPUInfo()
	before, loadErr := machine.LoadAvg()
	start := time.Now()
	if err := errors.Join(cpuErr, loadErr); err != nil {
		return run{}, err
	}
	if err := work(); err != nil {
		return run{}, err
	}
	after, err := machine.LoadAvg()
	if err != nil {
		return run{}, err
	}
	return run{
		Date: start.Format(time.DateOnly), CPU: cpus[0].ModelName, Cores: runtime.NumCPU(), Go: runtime.Version(),
		Rounds: b.rounds, Seconds: int(time.Since(start).Seconds()), LoadBefore: before.Load1, LoadAfter: after.Load1, Figures: b.figures,
	}, nil
}

const resultsFile = "e2e/bench/results.json"

func inCheckout(path string) (string, error) {
	root, err := tools.Root()
	return filepath.Join(root, path), err
}

func readFile(path string) ([]byte, error) {
	path, err := inCheckout(path)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func writeFile(path string, content []byte) error {
	path, err := inCheckout(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

func load() (results, error) {
	stored := results{}
	content, err := readFile(resultsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return stored, nil
	} else if err != nil {
		return nil, err
	}
	return stored, json.Unmarshal(content, &stored)
}

func store(name string, measured run) error {
	stored, err := load()
	if err != nil {
		return err
	}
	stored[name] = measured
	content, err := json.MarshalIndent(stored, "", " ")
	if err != nil {
		return err
	}
	return writeFile(resultsFile, append(content, '\n'))
}
