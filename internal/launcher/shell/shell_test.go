package shell_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/internal/launcher/shell"
	"github.com/muster-dev/muster/internal/launcher/word"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line is parsed later, and wins.
	os.Exit(m.Run())
}

type environment map[string]string

func (e environment) Lookup(name string) (word.Word, bool) {
	text, ok := e[name]
	return word.Word{Text: text}, ok
}

func trace(env environment, args ...string) shell.Trace {
	p := shell.Process{Env: env, Hostname: word.Word{Text: "train-3"}}
	for _, arg := range args {
		p.Args = append(p.Args, word.Word{Text: arg})
	}
	return new(shell.Tracer).Trace(p)
}

var podEnv = environment{"N": "4", "RANK": "0", "EMPTY": "", "POD": "train-workers-0-3", "SECRET": word.Gap}

// runs describes each call of the program run: its arguments between bars, ? for a gap, and the variable E it gets.
func runs(t shell.Trace) string {
	var calls []string
	for _, command := range t.Commands {
		if command.Args[0].Text != "run" {
			continue
		}
		var args []string
		for _, arg := range command.Args[1:] {
			args = append(args, arg.Text)
		}
		call := strings.Join(args, "|")
		if value, ok := command.Env.Lookup("E"); ok {
			call += " E=" + value.Text
		}
		if command.Conditional {
			call += " (if)"
		}
		calls = append(calls, strings.ReplaceAll(call, word.Gap, "?"))
	}
	return strings.Join(calls, "; ")
}

func TestScripts(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"continuation":              {"run a \\\n  b\\\nc", "a|bc"},
		"quotes":                    {`run "a $N" 'b $N' c\ d "" "\$N \a"`, `a 4|b $N|c d||$N \a`},
		"splitting":                 {`A=" a  b "; run x$A"y" $EMPTY "$A"`, "x|a|b|y| a  b "},
		"unknown within a word":     {`run --rank=$SECRET $FROM_IMAGE:1 $(nproc)`, "--rank=?|?:1|?"},
		"defaults":                  {`run ${N:-1} ${X:-2} ${EMPTY:-3} ${EMPTY-4} ${SECRET:-5} ${N:+a b}`, "4|2|3|?|a|b"},
		"assigning default":         {`: ${X:=2}; run $X`, "2"},
		"trimming":                  {`run ${POD##*-} ${POD%-*} ${POD#*-} ${POD%%-*}`, "3|train-workers-0|workers-0-3|train"},
		"hostname":                  {`H=$(hostname); run ${H##*-}`, "3"},
		"arithmetic":                {`run $((N * 2 + $RANK)) $((010)) $((N / 0)) $((SECRET + 1)) $(expr $N \* 3)`, "8|8|?|?|12"},
		"arrays":                    {`A=(a "b c"); A+=(d); run "${A[@]}" ${A[1]} ${#A[@]}`, "a|b c|d|b|c|3"},
		"files and braces":          {`run *.py {a,b} ~/x "*"`, "?.py|?a,b}|?/x|*"},
		"changed IFS":               {`IFS=,; A=a,b; run $A "$A"`, "?|a,b"},
		"chain":                     {`cd /x && pip install y && A=2 && run $A | tee log`, "2"},
		"assignment after failure":  {`A=1; probe && A=2; run $A`, "?"},
		"fallback":                  {`run a || run b`, "a; b (if)"},
		"export":                    {`E=1; run a; export E; run b; E=2 run c; unset E; run d`, "a; b E=1; c E=2; d"},
		"prefix is not expanded":    {`N=1 run $N`, "4"},
		"subshell keeps its own":    {`A=1; (A=2); A=3 | cat; A=4 & run $A`, "1"},
		"decided if":                {`if [ "$RANK" = 0 ]; then run a; else run b; fi`, "a"},
		"decided elif":              {`if [[ $N -lt 2 ]]; then A=1; elif [[ $POD == *-3 ]]; then A=2; fi; run $A`, "2"},
		"undecided if":              {`A=1 B=1; if [ -f x ]; then A=2; run $A; fi; run $A $B`, "2 (if); ?|1"},
		"branches that agree":       {`if probe; then A=2; else A=2; fi; run $A`, "2"},
		"test and":                  {`[ $SECRET = 0 ] && run a; run b`, "a (if); b"},
		"early exec":                {`if [ -f x ]; then exec other; fi; run a`, "a (if)"},
		"early error":               {`[ -f x ] || exit 1; run a`, "a"},
		"after exit":                {`exit 0; run a`, ""},
		"case":                      {`case $POD in *-0) run a;; x|*-[1-9]) run b;; *) run c;; esac`, "b"},
		"undecided case":            {`case $SECRET in a) run a;; *) run b;; esac`, "a (if); b (if)"},
		"for over a list":           {`for n in 1 2; do run $n; done`, "1; 2"},
		"for over the unknown":      {`A=1; for n in $(seq 3); do run $n $A; A=2; done`, "?|? (if)"},
		"waiting loop":              {`i=0; until probe; do i=$((i+1)); done; run $i $N`, "?|4"},
		"retry loop":                {`while true; do run $N && break; done`, "4"},
		"function":                  {`A=1; f() { local A=2; B=3; run $A "$@"; }; f x y; run $A $B`, "2|x|y; 1|3"},
		"function never called":     {`f() { run a; }`, ""},
		"set and shift":             {`set -eu -- a b c; shift; run $# "$@"`, "2|b|c"},
		"source":                    {`A=1; source env.sh; B=2; run $A $B $N ${X:-1}`, "?|2|?|? E=?"},
		"activating Python":         {`A=1; . /venv/bin/activate; run $A`, "1"},
		"eval":                      {`eval "$(x)"; run $N`, "? E=?"},
		"export of a file":          {`export $(cat env); run $N`, "? E=?"},
		"read":                      {`A=1; read -r A < f; run $A $N`, "?|4"},
		"integer":                   {`declare -i A; A=1+1; run $A`, "?"},
		"reference":                 {`declare -n A=N; A=1; run $N`, ""},
		"here-document is text":     {"cat > f <<EOF\nrun a\nEOF", ""},
		"nested shell":              {`export E=1; A=2; bash -c 'run $E $A $1' _ x`, "1|?|x E=1"},
		"wrappers":                  {`time exec env -u X E=1 nohup numactl -N 0 timeout -k 1 5m uv run --with x conda run -n y run a`, "a E=1"},
		"cleared environment":       {`env -i run a`, "a E=?"},
		"syntax error":              {`run a; if`, ""},
		"too large":                 {"run a #" + strings.Repeat("x", shell.MaxScript), ""},
		"too deep":                  {"run a; " + strings.Repeat("( ", 1000) + "x" + strings.Repeat(" )", 1000), ""},
		"too deep without brackets": {"run a; " + strings.Repeat("if ", 1000) + ":" + strings.Repeat("; then :; fi", 1000), ""},
		"endless recursion":         {`run a; f() { f; f; }; f`, ""},
		"value that keeps doubling": {"run a; A=x;" + strings.Repeat("A=$A$A;", 64), ""},
		"array that keeps doubling": {"run a; A=(x);" + strings.Repeat(`A+=("${A[@]}");`, 64), ""},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, runs(trace(podEnv, "bash", "-c", c.script))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestInvocations(t *testing.T) {
	for options, want := range map[string]string{
		"sh -c": "4", "/bin/bash -lc": "4", "bash -ec": "4", "bash -cx": "4", "bash -euxo pipefail -c": "4",
		"bash --login -c --": "4", "/usr/bin/env bash -c": "4", "tini -- sh -c -e": "4",
		"bash": "", "bash -e": "", "zsh -c": "", "python -c": "",
	} {
		if got := runs(trace(podEnv, append(strings.Fields(options), "run $N")...)); got != want {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
}

func TestShMayLackBashTests(t *testing.T) {
	got := runs(trace(podEnv, "sh", "-c", `[[ $N = 4 ]] && run a; [ $N == 4 ] && run b; [ $N = 4 ] && run c`))
	if want := "a (if); b (if); c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEndless(t *testing.T) {
	for script, want := range map[string]bool{
		"sleep infinity":                                true,
		"setup && exec tail -f /dev/null":               true,
		"set -e; setup; /usr/sbin/sshd -De":             true,
		"while true; do sync-logs; sleep 60; done":      true,
		"while :; do probe || continue; done":           true,
		"sleep infinity & wait":                         true,
		"sleep 3600":                                    false,
		"sleep infinity &":                              false,
		"timeout 60 sleep infinity":                     false,
		"tail -f --pid=7 log":                           false,
		"tail -f log | grep -m1 done":                   false,
		"train || sleep infinity":                       false,
		"[ -f debug ] && sleep infinity":                false,
		"while [ ! -f done ]; do sleep 1; done":         false,
		"while true; do [ -f done ] && break; done":     false,
		"while true; do [ -f done ] && exit 0; done":    false,
		"set -e; while true; do pgrep train; done":      false,
		"set -e; while true; do pgrep a; sleep 1; done": false,
		"(watch-main; kill 1) & sleep infinity":         false,
		"trap 'exit 0' TERM; sleep infinity & wait":     false,
		"source x; sleep infinity":                      false,
		"sleep infinity; if":                            false,
	} {
		if got := trace(podEnv, "bash", "-c", script).Endless; got != want {
			t.Errorf("%s: got %t, want %t", script, got, want)
		}
	}
}
