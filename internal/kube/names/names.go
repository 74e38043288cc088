// Package names derives label values and object names that are valid whatever they are made from.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

const (
	maxLength  = 63
	hashLength = 10
)

// PlaceholderUID stands for a UID that the API server has yet to choose.
const PlaceholderUID = "00000000-0000-0000-0000-000000000000"

// Hash returns a short digest of the parts. Stored pods carry it, so it must never change.
func Hash(first string, rest ...string) string {
	joined := append(make([]byte, 0, 256), first...)
	for _, part := range rest {
		joined = append(append(joined, 0), part...)
	}
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:hashLength/2])
}

// LabelValue returns text itself if a label can hold it, and otherwise a cut of it that ends in a hash.
func LabelValue(text string) string {
	if isPlain(text) || len(content.IsLabelValue(text)) == 0 {
		return text
	}
	return Unique(text)
}

// isPlain knows the usual label value, of letters, digits and inner hyphens, without upstream's pattern.
func isPlain(text string) bool {
	return len(text) <= maxLength && text == strings.Trim(text, "-") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '-' && dnsRune(r) == '-' })
}

// Unique returns a DNS label that starts with as much of readable as fits, and ends in a hash of
// readable and identity.
func Unique(readable string, identity ...string) string {
	hash := Hash(readable, identity...)
	prefix := strings.Map(dnsRune, readable)
	prefix = strings.Trim(prefix[:min(len(prefix), maxLength-hashLength-1)], "-")
	if prefix == "" {
		return hash
	}
	return prefix + "-" + hash
}

func dnsRune(r rune) rune {
	switch {
	case r >= 'a' && r <= 'z', r >= '0' && r <= '9':
		return r
	case r >= 'A' && r <= 'Z':
		return r - 'A' + 'a'
	default:
		return '-'
	}
}
