package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	yamlv2 "go.yaml.in/yaml/v2"
)

// TemplateHint names the cause where a file still holds {{ }}.
const TemplateHint = "this is an unrendered template; check the output of `helm template` instead"

var (
	templateAction = []byte("{{")
	// The YAML parser gives its position only as text.
	yamlError     = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	// These come from a stage of the parser that counts lines from 0.
	countedFromZero = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

// leftovers are what copying and merging leave in a file. Each is the cause if the file does not parse.
var leftovers = []struct {
	pattern *regexp.Regexp
	message string
}{
	{regexp.MustCompile(`(?m)^<<<<<<< `), "this is an unresolved merge conflict"},
	{regexp.MustCompile("(?m)^```"), "this is a Markdown code fence; remove it"},
	{regexp.MustCompile(`(?m)^//`), "a comment starts with # in YAML, and JSON has none"},
	{regexp.MustCompile(`(?m)^[ -]*[\w./-]+:\x{a0}`), "a no-break space follows the colon; YAML needs a plain space there"},
}

// diagnose names the cause of a parser's error in the user's terms.
func (s *section) diagnose(err error) *Problem {
	for _, leftover := range leftovers {
		if at := leftover.pattern.FindIndex(s.text); at != nil {
			return s.problemAt(at[0], leftover.message)
		}
	}
	line, message := s.parseError(err)
	switch {
	case strings.Contains(message, "exceeded max depth"):
		message = tooDeep
	case strings.Contains(message, "excessive aliasing"):
		message = tooManyUses
	default:
		for _, find := range []func(line int, message string) *Problem{
			s.findBadCharacter, s.findUnknownAnchor, s.findBadIndent, s.findTemplate, s.findBadJSON,
		} {
			if problem := find(line, message); problem != nil {
				return problem
			}
		}
		message = "not valid YAML: " + message
	}
	return &Problem{Position: s.at(line, 0), Message: message}
}

// diagnoseSyntax is for an error of the parser that finds positions. kubectl's parser knows the line better.
func (s *section) diagnoseSyntax(err error) *Problem {
	if kubectlErr := checkSyntax(s.text); kubectlErr != nil {
		err = kubectlErr
	}
	return s.diagnose(err)
}

// checkSyntax parses without expanding an alias, since nothing is decoded into an empty struct.
func checkSyntax(text []byte) error {
	err := yamlv2.Unmarshal(text, &struct{}{})
	if _, mismatch := errors.AsType[*yamlv2.TypeError](err); mismatch {
		return nil
	}
	return err
}

func (s *section) parseError(err error) (line int, message string) {
	const longest = 200 // Some errors quote a whole value.
	match := yamlError.FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(match[1])
	if countedFromZero.MatchString(match[2]) {
		line++
	}
	lines := bytes.Count(bytes.TrimRight(s.text, "\n"), newline) + 1
	return min(max(line, 1), lines), fmt.Sprintf("%.*s", longest, match[2])
}

func (s *section) problemAt(offset int, message string) *Problem {
	place := Position{Line: 1, Column: 1}.after(s.text[:offset])
	return &Problem{Position: s.at(place.Line, place.Column), Message: message}
}

func (s *section) findBadCharacter(_ int, message string) *Problem {
	at := bytes.IndexFunc(s.text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	if at < 0 || !strings.Contains(message, "control characters") {
		return nil
	}
	return s.problemAt(at, "a control character is not allowed here; remove it, or save the file as UTF-8 text")
}

func (s *section) findUnknownAnchor(_ int, message string) *Problem {
	match := unknownAnchor.FindStringSubmatch(message)
	if match == nil {
		return nil
	}
	return s.problemAt(max(bytes.Index(s.text, []byte("*"+match[1])), 0),
		fmt.Sprintf("no anchor &%s comes before this alias in the same document; if it is text, put it in quotes", match[1]))
}

// findBadIndent looks at the line of the error and its neighbours, since the parser may notice late or early.
func (s *section) findBadIndent(errorLine int, _ string) *Problem {
	if startsLikeJSON(s.text) {
		return nil
	}
	offset, number := 0, 0
	for line := range bytes.Lines(s.text) {
		if number++; number >= errorLine-1 && number <= errorLine+1 {
			indent := line[:len(line)-len(bytes.TrimLeft(line, " -\t\u00a0"))]
			if at := bytes.IndexRune(indent, '\t'); at >= 0 {
				return s.problemAt(offset+at, "a tab in the indentation; YAML allows only spaces there")
			}
			if at := bytes.IndexRune(indent, '\u00a0'); at >= 0 {
				return s.problemAt(offset+at, "a no-break space in the indentation; YAML allows only plain spaces there")
			}
		}
		offset += len(line)
	}
	return nil
}

// findTemplate finds the {{ at which the text stops being YAML. Others may be part of a script or an argument.
func (s *section) findTemplate(int, string) *Problem {
	const mostParsed = 4 << 20 // Each candidate costs two parses of the text before it.
	offset, parsed := 0, 0
	for line := range bytes.Lines(s.text) {
		if at := bytes.Index(line, templateAction); at >= 0 {
			if parsed += offset + len(line); parsed > mostParsed {
				break
			}
			if !isYAML(s.text[:offset+len(line)]) && (isYAML(s.text[:offset]) || startsLikeJSON(s.text)) {
				return s.problemAt(offset+at, TemplateHint)
			}
		}
		offset += len(line)
	}
	return nil
}

// isYAML decodes, and does not only parse, because {{ x }} is a well-formed map with a map for a key.
func isYAML(text []byte) bool {
	var value any
	return yamlv2.Unmarshal(text, &value) == nil
}

var jsonStart = regexp.MustCompile(`^[\s\[]*\{\s*"`)

func (s *section) findBadJSON(int, string) *Problem {
	if !s.isJSON && !jsonStart.Match(s.text) {
		return nil
	}
	if len(s.text) > maxDocumentBytes && json.Valid(s.text) {
		return nil // Decoding it would take too much memory.
	}
	var value any
	err := json.Unmarshal(bytes.TrimRight(s.text, " \t\n"), &value)
	if err == nil {
		return nil
	}
	offset := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(int(syntax.Offset)-1, 0)
	}
	return s.problemAt(offset, "not valid JSON: "+err.Error())
}
