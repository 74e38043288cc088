package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/cli"
)

// commands gives the help of each command that users run.
func commands() (string, error) {
	var sections []string
	for _, command := range []string{"check", "render", "test", "explain", "status", "rules"} {
		text, err := help(command)
		if err != nil {
			return "", err
		}
		sections = append(sections, fmt.Sprintf("## muster %s\n\n```text\n%s```\n", command, withoutCommonFlags(text)))
	}
	return strings.Join(sections, "\n"), nil
}

func help(command string) (string, error) {
	var out strings.Builder
	if cli.Run(context.Background(), []string{"muster", command, "--help"}, genericiooptions.IOStreams{Out: &out, ErrOut: &out}) != 0 {
		return "", fmt.Errorf("muster %s --help: %s", command, &out)
	}
	return out.String(), nil
}

// withoutCommonFlags goes by the descriptions, since Muster has a --cluster and a --namespace of its own.
func withoutCommonFlags(help string) string {
	kubectl := pflag.NewFlagSet("", pflag.ContinueOnError)
	genericclioptions.NewConfigFlags(false).AddFlags(kubectl)
	var kept strings.Builder
	for line := range strings.Lines(help) {
		common := strings.Contains(line, "-h, --help")
		kubectl.VisitAll(func(flag *pflag.Flag) { common = common || strings.Contains(line, flag.Usage) })
		if !common {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// flagLine captures a flag's name, its description and its default.
var flagLine = regexp.MustCompile(`(?m)^ +(--[\w-]+)(?: \w+)?  +(.+?)(?: \(default (.+)\))?$`)

// serveFlags reads the help, which alone has the flags that all commands get.
func serveFlags() (string, error) {
	text, err := help("serve")
	if err != nil {
		return "", err
	}
	rows := table{{"Flag", "Default", "Meaning"}}
	for _, match := range flagLine.FindAllStringSubmatch(text, -1) {
		rows = append(rows, []string{code(match[1]), code(strings.Trim(match[3], `"`)), match[2]})
	}
	return rows.String(), nil
}
