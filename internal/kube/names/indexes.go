package names

import (
	"strconv"
	"strings"
)

// HasIndexZero relies on the list being in ascending order.
func HasIndexZero(list string) bool {
	return strings.HasPrefix(list, "0")
}

// CountIndexes returns how many indexes a list holds.
func CountIndexes(list string) (count int64) {
	for interval := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(interval, "-")
		if first, err := strconv.ParseInt(from, 10, 32); err == nil {
			last, _ := strconv.ParseInt(to, 10, 32)
			count += max(last-first, 0) + 1
		}
	}
	return count
}
