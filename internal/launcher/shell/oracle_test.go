package shell_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// A generator writes harmless scripts. Their one program, show, prints its arguments.
type generator struct {
	*rapid.T
	bash bool
	// hidden lets the script use $U, which the real shell gets and the tracer does not.
	hidden bool
	ids    int
}

func (g *generator) nextID() int {
	g.ids++
	return g.ids
}

// pick returns one of the templates, with each %x replaced.
func (g *generator) pick(depth int, templates []string) string {
	template := rapid.SampledFrom(templates).Draw(g.T, "template")
	return placeholder.ReplaceAllStringFunc(template, func(kind string) string {
		switch kind {
		case "%v":
			return g.pick(depth, []string{"A", "B", "C"})
		case "%n":
			return g.pick(depth, g.offer([]string{"0", "1", "7", "${I}", "$((I * 2 - 3))", "$((I > 1 ? I % 2 : -I))"}, nil, []string{"${U}"}))
		case "%p":
			return g.pick(depth, g.offer([]string{
				"a", "b-c", "--f=", "''", `\ `, `'x $A'`, `"y \"\z"`, "${%v}", `"$%v"`, `" ${%v}"`, "%n", `"$*"`, `"${1:-}"`, "$#",
				"${%v:-d e}", `"${%v-d}"`, `${%v:+"f g"}`, "${%v##*-}", `"${%v%-*}"`, "${%v#a}", "\\\na",
			}, []string{`"${L[@]}"`, "${L[*]}", "${#L[@]}"}, nil))
		case "%w":
			return g.pick(depth, []string{"%p", "%p%p", "%p%p%p", `"$@"`}) // Dash alone splits nothing that is glued to "$@".
		case "%c":
			if g.bash && g.hidden && rapid.IntRange(0, 5).Draw(g.T, "mixture") == 0 { // These are left undecided.
				return g.pick(depth, []string{"[[ %n -ge 1 && -n $%v || %n != 7 ]]", "[[ ! %n = 1 && %n = 1 ]]"})
			}
			return g.pick(depth, g.offer(
				[]string{"true", "false", `[ "$%v" = a ]`, `[ -z "$%v" ]`, `[ ! -n "$%v" ]`, "[ %n -lt %n ]", "! test %n -eq 1"},
				[]string{"[[ $%v == *-* ]]", "[[ %n -ge 1 && -n $%v ]]", "[[ %n != 7 || ! %n = 1 ]]", "(( %n ))"}, nil))
		case "%o":
			return fmt.Sprintf("show %d", g.nextID())
		}
		return g.statement(depth + 1)
	})
}

var placeholder = regexp.MustCompile(`%[vnpwcos]`)

func (g *generator) offer(always, bash, hidden []string) []string {
	if g.bash {
		always = slices.Concat(always, bash)
	}
	if g.hidden {
		always = slices.Concat(always, hidden)
	}
	return always
}

func (g *generator) statement(depth int) string {
	templates := g.offer([]string{
		"%o %w %w", "%v=%w", `export %v="$%v"`, "%v=", "I=$((I + %n))", "set -- %w %w", `: "${%v:=h}"`, "unset %v; %v=k",
		`%v=%w sh -c '%o "$A" "$B" "$1"' _ "$C"`, `env %v=m sh -c '%o "${A-}" "${C-}"'`,
	}, []string{"L=(%w %w)", "L+=(%w)", "%v+=%w", "((I++))"}, nil)
	if depth < 3 {
		templates = append(templates,
			"%s; %s", "if %c; then %s; fi", "if %c; then %s; elif %c; then %s; else %s; fi", "%c && { %s; }", "%c || { %s; }",
			"( %s )", "for %v in p q-r; do %s; %c && break; %s; done", `case "$%v" in a|"") %s;; *-*) %s;; esac`,
			fmt.Sprintf("f%d() { %%s; %%c && return; %%s; }; f%[1]d %%w", g.nextID()))
		if g.hidden {
			templates = append(templates, fmt.Sprintf("J%d=0; while [ $J%[1]d -lt 2 ]; do J%[1]d=$((J%[1]d + 1)); %%s; %%c && continue; %%s; done", depth))
		}
	}
	return g.pick(depth, templates)
}

func TestAgreesWithRealShells(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "show"), []byte("#!/bin/sh\nprintf '%s|' \"$@\"\necho\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, program := range []string{"sh", "bash"} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil {
				t.Skip(err)
			}
			rapid.Check(t, func(t *rapid.T) {
				g := &generator{T: t, bash: program == "bash", hidden: rapid.Bool().Draw(t, "hidden")}
				script := g.pick(0, []string{`%s; %s; %s; %s; %o "${A-}" "${B-}" "${C-}" $I`})
				if g.bash {
					script = "L=(); " + script
				}
				cmd := exec.Command(program, "-c", script)
				cmd.Dir = dir
				cmd.Env = []string{"PATH=" + dir + ":/usr/bin:/bin", "A=a", "B= b  c-d", "C=", "I=1", "U=" + g.pick(0, []string{"0", "1", "7"})}
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v: %s", script, err, out)
				}
				want := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")

				var got []string
				for _, command := range trace(environment{"A": "a", "B": " b  c-d", "C": "", "I": "1", "U": word.Gap}, program, "-c", script).Commands {
					var line strings.Builder
					for _, arg := range command.Args[1:] {
						line.WriteString(arg.Text + "|")
					}
					got = append(got, line.String())
				}
				// Without $U, only a variable that was unset, and so left out of a nested shell's environment, is unknown.
				if exact := !g.hidden && !strings.Contains(script, "unset"); exact && !slices.Equal(got, want) {
					t.Fatalf("%s\ngot  %q\nwant %q", script, got, want)
				}
				for _, line := range want {
					if !slices.ContainsFunc(got, func(traced string) bool { return allows(traced, line) }) {
						t.Fatalf("%s\nnone of %q allows for %q", script, got, line)
					}
				}
			})
		})
	}
}

// allows lets a gap stand for any text, and for any number of words.
func allows(traced, line string) bool {
	id, _, _ := strings.Cut(line, "|")
	pattern := regexp.MustCompile(`(\\\|)?`+word.Gap+`(\\\|)?`).ReplaceAllString(regexp.QuoteMeta(traced), ".*")
	return strings.HasPrefix(traced, id+"|") && regexp.MustCompile("^"+pattern+"$").MatchString(line)
}
