package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// StdinPath is the path that stands for standard input.
const StdinPath = "-"

const stdinName = "<stdin>"

// Extensions are those of the files that are read from a folder.
var Extensions = []string{"yaml", "yml", "json"}

// expand replaces each folder by the manifests below it, and drops files that are named twice.
func (r Reader) expand(paths []string) (files []string, problems []Problem) {
	seen := map[string]bool{}
	add := func(path string) {
		if clean := filepath.Clean(path); !seen[clean] {
			seen[clean] = true
			files = append(files, path)
		}
	}
	for _, path := range paths {
		if path == StdinPath {
			add(path)
			continue
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			problems = append(problems, fileProblem(path, err))
		case info.IsDir():
			problems = append(problems, r.walk(path, add)...)
		default:
			add(path)
		}
	}
	return files, problems
}

// walk leaves out hidden entries, such as .git, and does not follow links to folders.
func (r Reader) walk(folder string, add func(string)) (problems []Problem) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		problems = append(problems, fileProblem(folder, err))
	}
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), ".") || r.excludes(path):
		case entry.IsDir():
			problems = append(problems, r.walk(path, add)...)
		case isManifest(path):
			add(path)
		}
	}
	return problems
}

func (r Reader) excludes(path string) bool {
	return slices.ContainsFunc(r.Exclude, func(pattern string) bool {
		byName, _ := filepath.Match(filepath.Clean(pattern), filepath.Base(path))
		byPath, _ := filepath.Match(filepath.Clean(pattern), path)
		return byName || byPath
	})
}

// isManifest passes over pipes and devices, which could block. A broken link is kept, to be reported.
func isManifest(path string) bool {
	if !slices.Contains(Extensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))) {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular()
}

func displayName(path string) string {
	if path == StdinPath {
		return stdinName
	}
	return path
}

func fileProblem(path string, err error) Problem {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return Problem{Position: Position{File: displayName(path)}, Message: err.Error()}
}
