package usage

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"
)

func TestCPUAgreesWithGetrusage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads a Linux clock")
	}
	own := func() time.Duration {
		var used syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
			t.Fatal(err)
		}
		return time.Duration(used.Utime.Nano() + used.Stime.Nano())
	}
	const slack = 20 * time.Millisecond
	before := own()
	for before < 5*slack {
		before = own()
	}
	got, err := Process(os.Getpid()).CPU()
	if after := own(); err != nil || got < before-slack || got > after+slack {
		t.Errorf("CPU() = %v, %v; want between %v and %v", got, err, before, after)
	}
}

func TestMetric(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "# TYPE calls counter\ncalls{a=\"1\"} 2\ncalls{a=\"2\"} 3\n")
	}))
	defer server.Close()
	if got, err := Metric(t.Context(), server.Client(), server.URL, "calls"); got != 5 || err != nil {
		t.Errorf("calls = %v, %v; want the sum, 5", got, err)
	}
	if _, err := Metric(t.Context(), server.Client(), server.URL, "absent"); err == nil {
		t.Error("an absent metric gave no error")
	}
}
