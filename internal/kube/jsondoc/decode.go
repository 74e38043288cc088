package jsondoc

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// maxExponentDigits keeps out a quantity such as 1e99999999, on which Kubernetes' own code spends minutes.
const maxExponentDigits = 3

// quantityParents are the fields whose entries are quantities, and quantityKeys those that are one.
var (
	quantityParents = []string{"limits", "requests", "overhead", "minResources", "maxResources", "capacity", "allocatedResources", "target"}
	quantityKeys    = []string{"sizeLimit", "divisor"}
)

// lenient accepts what the API server's decoder does.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Decode decodes as the API server does: it matches keys by case, and skips unknown ones. It takes one
// pass where the API server's own decoder takes two, and decoding is most of what a request costs.
func Decode[T any](data []byte, into T) error {
	if HasHugeExponent(data) {
		if key := hugeQuantity(gjson.ParseBytes(data), "", 0); key != "" {
			return fmt.Errorf("the quantity %q has an exponent of more than %d digits", key, maxExponentDigits)
		}
	}
	return DecodeEnvelope(data, into)
}

// Clean is Decode for a document that has no fault of any sort, not even an unknown field. It reports false for any other.
func Clean[T any](data []byte, into T) bool {
	return !HasHugeExponent(data) && json.Unmarshal(data, into, json.RejectUnknownMembers(true)) == nil
}

// DecodeEnvelope is Decode for a type that holds no quantity, and keeps the objects inside it as raw bytes.
func DecodeEnvelope[T any](data []byte, into T) error {
	return json.Unmarshal(data, into, lenient)
}

// HasHugeExponent says whether anything in JSON looks like a number with such an exponent. So do a few hashes.
func HasHugeExponent(data []byte) bool {
	const run = maxExponentDigits + 1 // A step of this length lands in every run of so many digits.
	for i := 0; i < len(data); i += run {
		if !isDigit(data[i]) {
			continue
		}
		start := i
		for start > 0 && isDigit(data[start-1]) {
			start--
		}
		for i < len(data) && isDigit(data[i]) {
			i++
		}
		if i-start >= run && isExponent(data[:start], data[i:]) {
			return true
		}
	}
	return false
}

// isExponent takes what surrounds a run of digits. It must tell a number from a UID, which every object has.
func isExponent(before, after []byte) bool {
	before = bytes.TrimRight(before, "+-")
	if len(before) == 0 || before[len(before)-1]|0x20 != 'e' || len(after) > 0 && (isLetter(after[0]) || after[0] == '-') {
		return false
	}
	before = bytes.TrimRight(before[:len(before)-1], "0123456789")
	return len(before) == 0 || !isLetter(before[len(before)-1])
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// hugeQuantity returns the key of the first quantity with a huge exponent, if there is one.
func hugeQuantity(value gjson.Result, parent string, depth int) (found string) {
	const deepestQuantity = 32
	if depth > deepestQuantity || parent == "managedFields" {
		return ""
	}
	value.ForEach(func(key, child gjson.Result) bool {
		if child.IsObject() || child.IsArray() {
			found = hugeQuantity(child, key.Str, depth+1)
		} else if (slices.Contains(quantityParents, parent) || slices.Contains(quantityKeys, key.Str)) && HasHugeExponent([]byte(child.Raw)) {
			found = parent + "." + key.Str
		}
		return found == ""
	})
	return found
}
