// Package manifest reads Kubernetes objects from files the way kubectl does, and finds the line and
// column of any field in them. Nothing is parsed for positions until somebody asks for one.
package manifest

import (
	"context"
	"io"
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
	// SkipPatches leaves out the files that a kustomization names as patches.
	SkipPatches bool
}

// Read reads every path, and holds all documents at once.
func (r Reader) Read(ctx context.Context, paths []string) Input {
	stream := r.Open(ctx, paths)
	input := Input{Files: stream.Files}
	for part := range stream.All(ctx) {
		input.Documents = append(input.Documents, part.Documents...)
		input.Problems = append(input.Problems, part.Problems...)
		input.Lists += part.Lists
	}
	return input
}
