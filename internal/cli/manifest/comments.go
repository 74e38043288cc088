package manifest

import (
	"bytes"
	"iter"
	"regexp"
	"unicode/utf8"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// PerFile yields a stream for each file. The first has the problems of finding them.
func (s *Stream) PerFile() iter.Seq[*Stream] {
	return func(yield func(*Stream) bool) {
		if len(s.problems) > 0 && !yield(&Stream{problems: s.problems}) {
			return
		}
		for _, f := range s.files {
			if f.path == StdinPath {
				f.path = "<standard input>" // Under any other name, lines are not counted from Helm's comments.
			}
			if !yield(&Stream{Files: 1, files: []file{f}}) {
				return
			}
		}
	}
}

// Comment is the rest of a line from a #. That may be part of a text, which Document.Quotes tells.
type Comment struct {
	Position
	Text string
}

// Comments returns those that match a pattern, which starts at the #.
func (s *Stream) Comments(pattern *regexp.Regexp) (comments []Comment) {
	for _, f := range s.files {
		text, _ := f.text() // Reading the documents reports a problem.
		number := 0
		for line := range bytes.Lines(text) {
			number++
			line = bytes.TrimPrefix(line, []byte(byteOrderMark))
			if at := pattern.FindIndex(line); at != nil && (at[0] == 0 || line[at[0]-1] == ' ' || line[at[0]-1] == '\t') {
				place := Position{File: displayName(f.path), Line: number, Column: utf8.RuneCount(line[:at[0]]) + 1}
				comments = append(comments, Comment{Position: place, Text: string(bytes.TrimSpace(line[at[0]:]))})
			}
		}
	}
	return comments
}

// Spans says whether a line is in the YAML document that this one is, or is an item of.
func (d *Document) Spans(line int) bool {
	first := d.section.start.Line
	return line >= first && line <= first+bytes.Count(bytes.TrimSuffix(d.section.text, newline), newline)
}

// Quotes says whether what looks like a comment is a line of one of the document's values, such as a script.
func (d *Document) Quotes(c Comment) bool {
	return c.Column > 1 && d.Spans(c.Line) && bytes.Contains(d.JSON, bytes.Trim(jsondoc.Marshal(c.Text), `"`))
}
