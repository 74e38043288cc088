package manifest

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// largeListBytes is the size past which a List is read item by item. Parsing takes some fifty times a text's size.
const largeListBytes = 256 << 10

// span is a stretch of a section's text.
type span struct{ begin, end int }

// pieces yields the section, or for a large List the List without its items, and then each item.
func (s *section) pieces(yield func(*section) bool) bool {
	if len(s.text) <= largeListBytes {
		return yield(s)
	}
	shell, items := s.cutYAMLList()
	if s.isJSON {
		shell, items = s.cutJSONList()
	}
	if shell == nil {
		return yield(s)
	}
	implied, isList := shell.itemHeader()
	if !isList {
		return yield(s)
	}
	if !yield(shell) {
		return false
	}
	start, offset := s.start, 0
	for at := range items {
		start, offset = start.after(s.text[offset:at.begin]), at.begin
		item := &section{start: start, source: s.source, text: s.text[at.begin:at.end], isJSON: s.isJSON, implied: implied, dashed: !s.isJSON}
		if !item.pieces(yield) {
			return false
		}
	}
	return true
}

// withEmpty returns a copy of the section that has an empty list in place of a span.
func (s *section) withEmpty(at span, empty string) *section {
	return &section{start: s.start, source: s.source, text: slices.Concat(s.text[:at.begin], []byte(empty), s.text[at.end:]), isJSON: s.isJSON}
}

// itemHeader says whether the section is an empty List beyond doubt, and what its items would be.
func (s *section) itemHeader() (implied Header, isList bool) {
	data, problem := s.convert()
	if problem != nil || s.repeatsKeys {
		return Header{}, false
	}
	value := gjson.ParseBytes(data)
	header := readHeader(value)
	kind, isList := strings.CutSuffix(header.Kind, "List")
	return Header{APIVersion: header.APIVersion, Kind: kind}, value.IsArray() || isList && value.Get("items").Raw == "[]"
}

// cutJSONList takes a List or an array. The shell is nil for anything else, and for what nests too deep to recurse into.
func (s *section) cutJSONList() (shell *section, items iter.Seq[span]) {
	decoder := newJSONDecoder(s.text)
	if decoder.PeekKind() == '{' {
		seekMember(decoder, "items")
	}
	if decoder.PeekKind() != '[' {
		return nil, nil
	}
	array, err := nextValue(decoder)
	if err != nil || nestsTooDeep(s.text) {
		return nil, nil
	}
	return s.withEmpty(array, "[]"), func(yield func(span) bool) {
		decoder := newJSONDecoder(s.text[array.begin:array.end])
		for _, err := decoder.ReadToken(); err == nil && decoder.PeekKind() != ']'; {
			var item span
			if item, err = nextValue(decoder); err == nil && !yield(span{array.begin + item.begin, array.begin + item.end}) {
				return
			}
		}
	}
}

// seekMember enters an object, and stops before the value of a member or at the object's end.
func seekMember(decoder *jsontext.Decoder, name string) {
	for _, err := decoder.ReadToken(); err == nil && decoder.PeekKind() == '"'; err = decoder.SkipValue() {
		if key, err := decoder.ReadToken(); err != nil || key.String() == name {
			return
		}
	}
}

var itemsKey = regexp.MustCompile(`^(items|"items"|'items') *:\s*(\s#.*\s*)?$`)

// cutYAMLList takes a List in block style, where indentation alone says where an item ends. The shell is
// nil for anything else, and where an item needs an anchor from outside itself.
func (s *section) cutYAMLList() (shell *section, items iter.Seq[span]) {
	if s.isJSON || s.dashed {
		return nil, nil
	}
	offset := 0
	for line := range bytes.Lines(s.text) {
		if offset += len(line); line[0] == ' ' || !itemsKey.Match(line) {
			continue
		}
		spans := blockItems(s.text, offset)
		if len(spans) == 0 || s.sharesAnchors(spans) {
			break
		}
		return s.withEmpty(span{offset, spans[len(spans)-1].end}, " []\n"), slices.Values(spans)
	}
	return nil, nil
}

// blockItems returns the items of the block sequence that starts at an offset, each with its dash.
func blockItems(text []byte, offset int) (items []span) {
	dashColumn := 0
	for line := range bytes.Lines(text[offset:]) {
		content := bytes.TrimLeft(line, " ")
		column := len(line) - len(content)
		switch {
		case isBlank(content), len(items) > 0 && (column > dashColumn || content[0] == '\t'):
		case isDash(content) && (len(items) == 0 || column == dashColumn):
			items, dashColumn = append(items, span{begin: offset}), column
		default:
			return items
		}
		if offset += len(line); len(items) > 0 {
			items[len(items)-1].end = offset
		}
	}
	return items
}

func isDash(content []byte) bool {
	return content[0] == '-' && (len(content) == 1 || bytes.ContainsAny(content[1:2], " \t\n"))
}

var anchorOrAlias = regexp.MustCompile(`(?:^|[\s\[{,])([&*])([\w-]+)`)

// sharesAnchors says whether an alias may refer to an anchor in another item, or outside the items.
func (s *section) sharesAnchors(items []span) bool {
	around := []span{{0, items[0].begin}, {items[len(items)-1].end, len(s.text)}}
	homes := map[string]int{}
	for i, at := range slices.Concat(around[:1], items, around[1:]) {
		for line := range bytes.Lines(s.text[at.begin:at.end]) {
			if !bytes.ContainsRune(line, '&') && !bytes.ContainsRune(line, '*') {
				continue
			}
			for _, match := range anchorOrAlias.FindAllSubmatch(line, -1) {
				if name := string(match[2]); match[1][0] == '&' {
					homes[name] = i
				} else if home, found := homes[name]; found && home != i {
					return true
				}
			}
		}
	}
	return false
}
