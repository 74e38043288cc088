package manifest

import (
	"bytes"
	"iter"
	"regexp"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const byteOrderMark = "\ufeff"

var newline = []byte("\n")

// helmSource matches a file in a chart, but not the web page that people credit in a comment of the same form.
var helmSource = regexp.MustCompile(`^[^:]+/(templates|crds)/[^:]+$`)

// section is the text of one YAML document, one JSON value or one item of a large List.
type section struct {
	// start is the place of the text's first character.
	start Position
	// source is the template that Helm rendered the text from, if any.
	source string
	text   []byte
	isJSON bool
	// implied is the type of an item that names none.
	implied Header
	// dashed says that the text is an item with its "- ", and so parses as a list of one.
	dashed bool
	// repeatsKeys says that the parser saw a key set twice, be it only through a merge key.
	repeatsKeys bool
	// tree parses the text for positions. It gives nil where that fails.
	tree func() *tree
}

// split cuts text at YAML's document markers, which cannot occur inside a value, and leaves out what is empty.
func split(file string, text []byte) iter.Seq[*section] {
	return func(yield func(*section) bool) {
		begin, beginLine, offset, number := 0, 1, 0, 0
		cut := func(end int) bool {
			s := newSection(Position{File: file, Line: beginLine, Column: 1}, text[begin:end])
			return s == nil || s.splitJSON(yield)
		}
		for line := range bytes.Lines(text) {
			number++
			if rest, found := cutMarker(line); found {
				if !cut(offset) {
					return
				}
				begin, beginLine = offset+len(line), number+1
				if !isBlank(rest) {
					begin, beginLine = offset, number
				}
			}
			offset += len(line)
		}
		cut(len(text))
	}
}

// cutMarker returns what follows "---" or "...". Joining files leaves byte-order marks in front of those.
func cutMarker(line []byte) (rest []byte, found bool) {
	line = bytes.TrimPrefix(line, []byte(byteOrderMark))
	if !bytes.HasPrefix(line, []byte("---")) && !bytes.HasPrefix(line, []byte("...")) {
		return nil, false
	}
	rest = line[len("---"):]
	return rest, len(rest) == 0 || bytes.ContainsAny(rest[:1], " \t\n#")
}

func isBlank(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}

// newSection returns nil for text that holds nothing.
func newSection(start Position, text []byte) *section {
	s := &section{start: start, text: bytes.TrimPrefix(text, []byte(byteOrderMark))}
	number := 0
	for line := range bytes.Lines(s.text) {
		number++
		if source, found := bytes.CutPrefix(line, []byte("# Source: ")); found && s.source == "" {
			s.setSource(string(bytes.TrimSpace(source)), number)
		}
		if !isBlank(line) && !isDirective(line) {
			return s
		}
	}
	return nil
}

func isDirective(line []byte) bool {
	return bytes.HasPrefix(line, []byte("%YAML")) || bytes.HasPrefix(line, []byte("%TAG"))
}

// setSource takes note of Helm's comment. What came through a pipe cannot be opened again, so its
// positions are given in the template, counted from the line after the comment.
func (s *section) setSource(source string, commentLine int) {
	if !helmSource.MatchString(source) {
		return
	}
	s.source = source
	if s.start.File == stdinName {
		s.start.File, s.start.Line = source, 1-commentLine
	}
}

// splitJSON cuts a stream of JSON values, as jq prints it. YAML in flow style starts alike, and stays whole.
func (s *section) splitJSON(yield func(*section) bool) bool {
	if !startsLikeJSON(s.text) {
		return s.pieces(yield)
	}
	decoder, start := newJSONDecoder(s.text), s.start
	for begin := 0; startsLikeJSON(s.text[begin:]); {
		at, err := nextValue(decoder)
		if err != nil && begin == 0 {
			return yield(s)
		}
		if err != nil {
			// Reading this last section reports the fault.
			return yield(&section{start: start, source: s.source, text: s.text[begin:], isJSON: true})
		}
		value := &section{start: start, source: s.source, text: s.text[begin:at.end], isJSON: true}
		if !value.pieces(yield) {
			return false
		}
		start, begin = start.after(value.text), at.end
	}
	return true
}

// newJSONDecoder reads text in place, which the decoder does only for a bytes.Buffer.
func newJSONDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func nextValue(decoder *jsontext.Decoder) (span, error) {
	value, err := decoder.ReadValue()
	end := int(decoder.InputOffset())
	return span{end - len(value), end}, err
}

func startsLikeJSON(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\n")
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// after returns the place that follows text, which starts at p.
func (p Position) after(text []byte) Position {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		p.Line, p.Column, text = p.Line+bytes.Count(text, newline), 1, text[last+1:]
	}
	p.Column += utf8.RuneCount(text)
	return p
}

// at turns a line and column of the section into those of its file.
func (s *section) at(line, column int) Position {
	if line == 1 && column > 0 {
		column += s.start.Column - 1
	}
	return Position{File: s.start.File, Line: max(s.start.Line+line-1, 1), Column: column}
}
