// Package indexes reads the lists of indexes in a Job's status, such as "0,3-5".
package indexes

import (
	"strconv"
	"strings"
)

// HasZero relies on the list being in ascending order.
func HasZero(list string) bool {
	return strings.HasPrefix(list, "0")
}

// Count returns how many indexes a list holds.
func Count(list string) (count int64) {
	for interval := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(interval, "-")
		if first, err := strconv.ParseInt(from, 10, 32); err == nil {
			last, _ := strconv.ParseInt(to, 10, 32)
			count += max(last-first, 0) + 1
		}
	}
	return count
}
