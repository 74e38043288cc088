package usage

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// Metric returns the sum of a counter's or a gauge's series at a /metrics URL.
func Metric(ctx context.Context, client *http.Client, url, name string) (sum float64, err error) {
	err = Get(ctx, client, url, func(body io.Reader) error {
		parser := expfmt.NewTextParser(model.UTF8Validation)
		families, err := parser.TextToMetricFamilies(body)
		if err != nil {
			return err
		}
		if families[name] == nil {
			return fmt.Errorf("%s has no metric %s", url, name)
		}
		for _, series := range families[name].GetMetric() {
			sum += series.GetCounter().GetValue() + series.GetGauge().GetValue()
		}
		return nil
	})
	return sum, err
}

// Get hands the body of a successful GET to read.
func Get(ctx context.Context, client *http.Client, url string, read func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answers %s", url, response.Status)
	}
	return read(response.Body)
}
