package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/muster-dev/muster/validation/rules"
)

func TestPageIsCurrent(t *testing.T) {
	written, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(reference(rules.Builtin()), string(written)); diff != "" {
		t.Errorf(`run "go generate ./hack/ruledoc" (-want +got):`+"\n%s", diff)
	}
}

func TestEveryRuleHasOneFullEntry(t *testing.T) {
	text, wellFormed := reference(rules.Builtin()), regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`)
	for _, rule := range rules.Builtin() {
		if entries := strings.Count(text, `id="`+rule.ID+`"`); entries != 1 || !wellFormed.MatchString(rule.ID) {
			t.Errorf("%q has %d entries; want one, and lower-case words joined by dashes", rule.ID, entries)
		}
		if !strings.HasSuffix(rule.Summary, ".") || !strings.HasSuffix(rule.Remedy, ".") {
			t.Errorf("%s needs a summary and a remedy, each a sentence", rule.ID)
		}
	}
}
