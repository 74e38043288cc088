// Package parallel works through a long sequence on all cores, and holds only a short stretch of it.
package parallel

import (
	"context"
	"iter"
	"runtime"

	"k8s.io/client-go/util/workqueue"
)

// A batch is long enough to keep the cores busy, and short enough for what is made of it to fit in memory.
const (
	batchValues = 512
	batchBytes  = 256 << 10
)

// Map yields what work makes of each value, in order. size tells a value's bytes. Only work runs on
// other goroutines, and never while values or the caller's loop does. The sequence ends early with ctx.
func Map[In, Out any](ctx context.Context, values iter.Seq[In], size func(In) int, work func(In) Out) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		for batch := range batches(values, size) {
			results := make([]Out, len(batch))
			workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), len(batch), func(i int) { results[i] = work(batch[i]) })
			for _, result := range results {
				if ctx.Err() != nil || !yield(result) {
					return
				}
			}
		}
	}
}

func batches[T any](values iter.Seq[T], size func(T) int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		var batch []T
		bytes := 0
		for value := range values {
			batch, bytes = append(batch, value), bytes+size(value)
			if len(batch) < batchValues && bytes < batchBytes {
				continue
			}
			if !yield(batch) {
				return
			}
			batch, bytes = nil, 0
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}
