package explain

import (
	"fmt"
	"io"
	"time"

	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/cli/screen"
	"github.com/muster-dev/muster/internal/diagnosis"
)

// printer writes one answer. In a watch it is called for each.
type printer func(*diagnosis.Report) error

func newPrinter(out io.Writer, format string, watching bool) (printer, error) {
	switch format {
	case "json":
		return screen.OnChange(func(r *diagnosis.Report) error { return report.WriteJSON(out, r) }), nil
	case "text":
		return screen.Printer(out, watching, func(r *diagnosis.Report) string {
			width, _ := screen.Size(out)
			return text(r, style{width: width, coloured: report.Coloured(out), now: time.Now()})
		}), nil
	}
	return nil, fmt.Errorf("unknown output format %q; choose text or json", format)
}
