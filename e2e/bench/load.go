package main

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// clients is how many requests are under way at once.
const clients = 8

// saturate calls send from all clients until the period is over, and counts the calls.
func saturate(ctx context.Context, period time.Duration, send func(context.Context) error) (calls float64, err error) {
	var count atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	end := time.Now().Add(period)
	for range clients {
		group.Go(func() error {
			for {
				count.Add(1)
				if err := send(ctx); err != nil || time.Now().After(end) {
					return err
				}
			}
		})
	}
	err = group.Wait()
	return float64(count.Load()), err
}

// pace calls send at a steady rate, whether or not earlier calls have returned, and gives the
// milliseconds that each took.
func pace(ctx context.Context, perSecond int, period time.Duration, send func(context.Context) error) ([]float64, error) {
	interval := time.Second / time.Duration(perSecond)
	took := make([]float64, max(1, period/interval))
	group, ctx := errgroup.WithContext(ctx)
	start := time.Now()
	for i := range took {
		time.Sleep(time.Until(start.Add(time.Duration(i) * interval)))
		group.Go(func() error {
			sent := time.Now()
			err := send(ctx)
			took[i] = milliseconds(time.Since(sent))
			return err
		})
	}
	return took, group.Wait()
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }
func microseconds(d time.Duration) float64 { return d.Seconds() * 1e6 }
