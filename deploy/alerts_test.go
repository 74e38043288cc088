package deploy

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const alertCases = "testdata/alerts.yaml"

// Reading the files also tells Go's test cache that the outcome depends on them.
func TestAlertsFireWhenTheyShould(t *testing.T) {
	rules, err := os.ReadFile("chart/files/alerts.yaml")
	if err != nil {
		t.Fatal(err)
	}
	cases, err := os.ReadFile(alertCases)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`- alert: (\w+)`).FindAllSubmatch(rules, -1) {
		if name := "alertname: " + string(match[1]); !strings.Contains(string(cases), name+"\n") || !strings.Contains(string(cases), name+", exp_alerts: []") {
			t.Errorf("%s needs a case in which %s fires, and one in which it does not", alertCases, match[1])
		}
	}
	promtool, err := exec.LookPath("promtool")
	if err != nil {
		t.Skip("promtool, which comes with Prometheus, is not on PATH")
	}
	if out, err := exec.CommandContext(t.Context(), promtool, "test", "rules", alertCases).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
