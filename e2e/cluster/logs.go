package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	logTail      = 12
	logLineWidth = 600
)

// Dir returns a folder that only this user can enter, and that lasts as long as the cluster.
func (c *Cluster) Dir() string { return c.dir.root }

// LogDir returns the folder with a log for each program.
func (c *Cluster) LogDir() string { return c.dir.path("logs") }

// keepLogs copies the logs to where they outlive the cluster.
func (c *Cluster) keepLogs() {
	kept, err := os.MkdirTemp("", "muster-logs-*")
	if err == nil {
		err = os.CopyFS(kept, os.DirFS(c.LogDir()))
	}
	if err != nil {
		fmt.Fprintln(c.options.Progress, "keep the cluster's logs:", err)
		return
	}
	fmt.Fprintln(c.options.Progress, "The cluster's logs are in", kept)
}

// logMentions adds to a test's output what each program last said about a namespace.
func (c *Cluster) logMentions(t testing.TB, namespace string) {
	t.Helper()
	logs, _ := filepath.Glob(filepath.Join(c.LogDir(), "*.log"))
	for _, path := range logs {
		content, _ := os.ReadFile(path)
		if lines := lastLines(string(content), namespace, logTail); lines != "" {
			t.Logf("%s:\n%s", filepath.Base(path), lines)
		}
	}
}

func lastLines(text, containing string, count int) string {
	var lines []string
	for line := range strings.Lines(text) {
		if strings.Contains(line, containing) {
			lines = append(lines, fmt.Sprintf("  %.*s\n", logLineWidth, strings.TrimSpace(line)))
		}
	}
	return strings.Join(lines[max(0, len(lines)-count):], "")
}
