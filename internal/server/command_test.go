package server

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/muster-dev/muster/internal/admission"
)

func TestBadFlagsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"--webhook-address=10250":           "--webhook-address: address 10250: missing port",
		"--webhook-address=:0":              `port "0" is not a number from 1 to 65535`,
		"--namespaces=a,,b":                 `--namespaces: "" is not a namespace name`,
		"--kube-api-qps=-1":                 "--kube-api-qps",
		"--workers=0":                       "--workers",
		"--drain-period=-1s":                "--drain-period",
		"--log-level=trace":                 `--log-level: "trace"`,
		"--log-format=xml":                  `--log-format: "xml"`,
		"--cert-source=vault":               `--cert-source: "vault"`,
		"--cert-source=files":               "--cert-dir",
		"--cert-dir=/tls":                   "--cert-source=files",
		"--ca-validity=1h":                  "nine overlaps",
		"--ca-overlap=0":                    "overlap must be positive",
		"--cert-validity=1s":                "at least 6s",
		"--leader-elect-retry-period=5s":    "--leader-elect-retry-period",
		"--leader-elect-lease-duration=13s": "--leader-elect-lease-duration",
		"--workers=1":                       "no-such-kubeconfig",
	} {
		t.Run(args, func(t *testing.T) {
			cmd := Command(admission.Builtin())
			cmd.SetArgs([]string{"--kubeconfig=" + filepath.Join(t.TempDir(), "no-such-kubeconfig"), args})
			cmd.SetOut(io.Discard)
			cmd.SetErr(io.Discard)
			if err := cmd.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		})
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/install.md")
	if err != nil {
		t.Fatal(err)
	}
	Command(admission.Builtin()).Flags().VisitAll(func(flag *pflag.Flag) {
		if !bytes.Contains(page, []byte("`--"+flag.Name+"`")) {
			t.Errorf("docs/install.md does not describe --%s", flag.Name)
		}
	})
}

func TestDebugLogsStopShortOfRequestBodies(t *testing.T) {
	var out bytes.Buffer
	log, err := (&loggingOptions{level: "debug", format: "json"}).newLogger(&out)
	if err != nil {
		t.Fatal(err)
	}
	log.V(1).Info("detail")
	log.V(2).Info("body")
	if got := out.String(); !strings.Contains(got, `"msg":"detail"`) || strings.Contains(got, "body") {
		t.Errorf("got %s, want only the detail", got)
	}
}
