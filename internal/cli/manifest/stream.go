package manifest

import (
	"bytes"
	"context"
	"iter"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"

	"github.com/muster-dev/muster/internal/cli/parallel"
)

// maxHeldBytes bounds the text of files that is kept between passes. The other files are read again for each.
const maxHeldBytes = 512 << 10

// Stream is input that can be gone through more than once. It holds text, and no documents.
type Stream struct {
	// Files counts the files, and Patches those of them that are left out as kustomize's patches.
	Files, Patches int

	files    []file
	problems []Problem
}

type file struct {
	path string
	text func() ([]byte, *Problem)
}

// Open finds the files, and reads standard input and pipes, which cannot be read again.
func (r Reader) Open(ctx context.Context, paths []string) *Stream {
	paths, problems := r.expand(paths)
	s := &Stream{Files: len(paths), problems: problems}
	finder := patchFinder{searched: sets.New[string](), patches: sets.New[string]()}
	for _, path := range paths {
		if r.SkipPatches && finder.isPatch(path) {
			s.Patches++
			continue
		}
		s.files = append(s.files, file{path: path, text: func() ([]byte, *Problem) { return r.text(path) }})
	}
	var held atomic.Int64
	workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), len(s.files), func(i int) {
		f := &s.files[i]
		info, err := os.Stat(f.path)
		if f.path == StdinPath || err != nil || !info.Mode().IsRegular() || held.Add(info.Size()) <= maxHeldBytes {
			text, problem := f.text()
			f.text = func() ([]byte, *Problem) { return text, problem }
		}
	})
	return s
}

// All yields the input in order, a few documents at a time, and parses on all cores. A problem with one
// document does not keep the others from being read.
func (s *Stream) All(ctx context.Context) iter.Seq[Input] {
	return s.parts(ctx, func(string, []byte) bool { return true })
}

// Mentioning yields at least the documents that hold one of the words, or have it for their kind. It is
// quick, since it parses no other text.
func (s *Stream) Mentioning(ctx context.Context, words ...string) iter.Seq[*Document] {
	mentions := func(impliedKind string, text []byte) bool {
		return slices.ContainsFunc(words, func(word string) bool { return impliedKind == word || hasWord(text, word) })
	}
	return func(yield func(*Document) bool) {
		for part := range s.only(ctx, mentions).parts(ctx, mentions) {
			for _, d := range part.Documents {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// only returns the stream of the files that are worth parsing. It searches them on all cores.
func (s *Stream) only(ctx context.Context, wanted filter) *Stream {
	files := make([]file, len(s.files))
	workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), len(files), func(i int) {
		if text, _ := s.files[i].text(); wanted("", text) {
			files[i] = s.files[i]
		}
	})
	return &Stream{files: slices.DeleteFunc(files, func(f file) bool { return f.text == nil })}
}

// hasWord finds Service in ServiceList, but not in enableServiceLinks.
func hasWord(text []byte, word string) bool {
	for {
		before, after, found := bytes.Cut(text, []byte(word))
		if !found {
			return false
		}
		last, _ := utf8.DecodeLastRune(before)
		next, _ := utf8.DecodeRune(bytes.TrimPrefix(after, []byte("List")))
		if !unicode.IsLetter(last) && !unicode.IsLetter(next) {
			return true
		}
		text = after
	}
}

// filter says whether a file or a section is worth parsing.
type filter func(impliedKind string, text []byte) bool

// task makes one part of the input from text of some size.
type task struct {
	size int
	run  func() Input
}

func (s *Stream) parts(ctx context.Context, wanted filter) iter.Seq[Input] {
	tasks := func(yield func(task) bool) {
		if !yield(reporting(s.problems...)) {
			return
		}
		for _, f := range s.files {
			if !f.tasks(wanted, yield) {
				return
			}
		}
	}
	return parallel.Map(ctx, tasks, func(t task) int { return t.size }, func(t task) Input { return t.run() })
}

func (f file) tasks(wanted filter, yield func(task) bool) bool {
	text, problem := f.text()
	if problem != nil {
		return yield(reporting(*problem))
	}
	for section := range split(displayName(f.path), text) {
		if wanted(section.implied.Kind, section.text) && !yield(task{len(section.text), section.read}) {
			return false
		}
	}
	return true
}

func reporting(problems ...Problem) task {
	return task{run: func() Input { return Input{Problems: problems} }}
}
