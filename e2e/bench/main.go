// Command bench measures Muster beside its peers, on Linux. docs/performance.md has the method.
//
//	go run ./e2e/bench                # everything
//	go run ./e2e/bench -publish       # and rewrite results.json, the page and its chart
//	go run ./e2e/bench -measure cpu -sides 'floor|Muster' -cases 'typical|pod' -profile /tmp/profiles
package main

//go:generate go run . -measure= -publish

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/muster-dev/muster/e2e/cluster"
)

// A measure is a part of the benchmark that can run by itself.
type measure struct {
	name string
	run  func(context.Context, *bench) error
}

var measures = []measure{
	{"cpu", measureCPU},
	{"validations", measureValidations},
	{"peers", measureLatencyAndIdleMemory},
	{"check", measureCheck},
	{"scaling", measureScaling},
	{"rollout", measureRollout},
	{"memory", measureMemory},
	{"fleet", measureFleet},
}

// bench is the options of a run, and the figures of the measure under way.
type bench struct {
	rounds       int
	slice        time.Duration
	scale        float64
	sides, cases *regexp.Regexp
	profileDir   string

	figures figures
}

func main() {
	b := &bench{sides: regexp.MustCompile(""), cases: regexp.MustCompile("")}
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	wanted := flag.String("measure", strings.Join(names, ","), "What to measure.")
	publish := flag.Bool("publish", false, "Put the figures into results.json, and rewrite docs/performance.md and its chart from that.")
	flag.IntVar(&b.rounds, "rounds", 5, "Samples of each figure.")
	flag.DurationVar(&b.slice, "slice", time.Second, "How long one side is loaded before the next has its turn.")
	flag.Float64Var(&b.scale, "scale", 1, "Multiplies the counts of pods, nodes and documents.")
	flag.TextVar(b.sides, "sides", b.sides, "Run only the peers whose names match this `expression`.")
	flag.TextVar(b.cases, "cases", b.cases, "Run only the cases of cpu and scaling whose names match this `expression`.")
	flag.StringVar(&b.profileDir, "profile", "", "Write Muster's CPU and heap profiles into this `folder`.")
	flag.Parse()

	chosen, err := choose(*wanted)
	if err = errors.Join(err, b.validate(*publish)); err == nil {
		err = b.run(chosen, *publish)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func choose(names string) (chosen []measure, err error) {
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }) {
		i := slices.IndexFunc(measures, func(m measure) bool { return m.name == name })
		if i < 0 {
			return nil, fmt.Errorf("-measure: nothing is called %q; -h lists the names", name)
		}
		chosen = append(chosen, measures[i])
	}
	return chosen, nil
}

func (b *bench) validate(publish bool) error {
	if b.rounds < 1 || b.slice <= 0 || b.scale <= 0 {
		return errors.New("-rounds, -slice and -scale must be positive")
	}
	if publish && (b.scale != 1 || b.sides.String() != "" || b.cases.String() != "" || b.profileDir != "") {
		return errors.New("-publish takes whole measures: leave out -scale, -sides, -cases and -profile")
	}
	return nil
}

func (b *bench) run(chosen []measure, publish bool) error {
	ctx, stop := cluster.InterruptContext()
	defer stop()
	all := results{}
	for _, m := range chosen {
		progress("Measuring %s", m.name)
		b.figures = nil
		measured, err := observe(b, func() error { return m.run(ctx, b) })
		if err != nil {
			return fmt.Errorf("measure %s: %w", m.name, err)
		}
		all[m.name] = measured
		fmt.Println(tables(measured.Figures))
		if publish { // At once, so that a later failure loses nothing.
			if err := store(m.name, measured); err != nil {
				return err
			}
		}
	}
	if len(chosen) > 0 {
		fmt.Println(targetTable(all.figures()))
	}
	if publish {
		return writePage()
	}
	return nil
}

// scaled applies -scale to a count.
func (b *bench) scaled(count int) int { return max(1, int(float64(count)*b.scale)) }

// interleave gives each item one turn a round. Each round starts one item further on, so that
// neither a drift of the machine nor a place in the order favours one.
func interleave[T any](rounds int, items []T, turn func(T) error) error {
	for round := range rounds {
		for i := range items {
			if err := turn(items[(round+i)%len(items)]); err != nil {
				return err
			}
		}
	}
	return nil
}

func progress(format string, args ...any) {
	fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}
