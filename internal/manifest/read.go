// Package manifest reads Kubernetes objects from files the way kubectl does, and finds the line and
// column of any field in them. Nothing is parsed for positions until somebody asks for one.
package manifest

import (
	"context"
	"io"
	"runtime"
	"slices"

	"k8s.io/client-go/util/workqueue"
)

// Position is a place in an input. Lines and columns count from 1, and zero means unknown.
type Position struct {
	File         string
	Line, Column int
}

// Problem is why a file, or one document in it, could not be read.
type Problem struct {
	Position
	Message string
}

// Input is what was read, in the order of the paths.
type Input struct {
	// Documents has the items of each List in place of the List.
	Documents []*Document
	Problems  []Problem
	Files     int
	Lists     int
}

// Reader reads files, folders and standard input.
type Reader struct {
	Stdin io.Reader
	// Exclude holds patterns, as filepath.Match takes them, for names and paths to pass over in folders.
	Exclude []string
}

// Read reads every path, on all cores. A problem with one document does not keep the others from being read.
func (r Reader) Read(ctx context.Context, paths []string) Input {
	files, problems := r.expand(paths)
	input := Input{Files: len(files), Problems: problems}

	sections, failures := make([][]*section, len(files)), make([][]Problem, len(files))
	workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), len(files), func(i int) {
		text, err := r.text(files[i])
		if err != nil {
			failures[i] = []Problem{fileProblem(files[i], err)}
		}
		sections[i] = split(displayName(files[i]), text)
	})
	input.Problems = append(input.Problems, slices.Concat(failures...)...)

	all := slices.Concat(sections...)
	parts := make([]Input, len(all))
	workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), len(all), func(i int) { parts[i] = all[i].read() })
	for _, part := range parts {
		input.Documents = append(input.Documents, part.Documents...)
		input.Problems = append(input.Problems, part.Problems...)
		input.Lists += part.Lists
	}
	return input
}
