package certs

import (
	"crypto/x509"
	"slices"
	"time"
)

// The keys of the self-managed Secret.
const (
	currentCertKey  = "ca.crt"
	currentKeyKey   = "ca.key"
	previousCertKey = "previous.crt"
	previousKeyKey  = "previous.key"
	publishedKey    = "published"
)

// trust is what replicas agree on through the Secret. A rotation has three steps, an overlap apart:
//
//  1. A new CA becomes current, and every caBundle holds it beside the previous ones.
//  2. Replicas serve certificates from the current CA.
//  3. The previous CAs leave the caBundles.
type trust struct {
	current *authority
	// previous are the CAs on their way out.
	previous []*x509.Certificate
	// outgoing is the first of previous with its key, if that is known. It lets a replica that
	// starts during step 1 serve a certificate which API servers already trust.
	outgoing *authority
	// published is when every caBundle was first seen to hold the current CA; zero until then.
	published time.Time
}

// parseTrust treats whatever is damaged as absent, so that the next step repairs it.
func parseTrust(data map[string][]byte) trust {
	t := trust{
		current:  parseAuthority(data[currentCertKey], data[currentKeyKey]),
		previous: parseCerts(data[previousCertKey]),
		outgoing: parseAuthority(data[previousCertKey], data[previousKeyKey]),
	}
	t.published, _ = time.Parse(time.RFC3339Nano, string(data[publishedKey]))
	return t
}

func (t trust) encode() (data map[string][]byte, err error) {
	data = map[string][]byte{currentCertKey: encodeCerts(t.current.cert)}
	if data[currentKeyKey], err = t.current.keyPEM(); err != nil {
		return nil, err
	}
	if len(t.previous) > 0 {
		data[previousCertKey] = encodeCerts(t.previous...)
	}
	if t.outgoing != nil {
		if data[previousKeyKey], err = t.outgoing.keyPEM(); err != nil {
			return nil, err
		}
	}
	if !t.published.IsZero() {
		data[publishedKey] = []byte(t.published.UTC().Format(time.RFC3339Nano))
	}
	return data, nil
}

// advance takes the step that is due, if any. inUse are the CAs in the caBundles: when the Secret
// was lost, running replicas still serve certificates from them.
func (t trust) advance(now time.Time, life Lifetimes, inUse []*x509.Certificate) (trust, error) {
	switch {
	case !t.current.validAt(now):
		current, err := newAuthority(now, life.CA)
		return trust{current: current, previous: inUse}, err
	case len(t.previous) > 0:
		if t.publishedFor(2*life.Overlap, now) {
			t.previous, t.outgoing = nil, nil
		}
	case dueForRenewal(t.current.cert, now):
		current, err := newAuthority(now, life.CA)
		return trust{current: current, previous: []*x509.Certificate{t.current.cert}, outgoing: t.current}, err
	}
	return t, nil
}

func (t trust) publishedFor(d time.Duration, now time.Time) bool {
	return !t.published.IsZero() && !now.Before(t.published.Add(d))
}

func (t trust) bundle() []*x509.Certificate {
	return append([]*x509.Certificate{t.current.cert}, t.previous...)
}

// signer returns the CA from which to issue a new serving certificate, or nil if the one in use
// should stay. leaf is nil when there is none.
func (t trust) signer(leaf *x509.Certificate, now time.Time, overlap time.Duration) *authority {
	signer, acceptable := t.current, []*x509.Certificate{t.current.cert}
	if !t.publishedFor(overlap, now) {
		acceptable = t.bundle()
		if t.outgoing.validAt(now.Add(overlap)) {
			signer = t.outgoing
		}
	}
	issuedBy := func(ca *x509.Certificate) bool { return leaf.CheckSignatureFrom(ca) == nil }
	if leaf != nil && !dueForRenewal(leaf, now) && slices.ContainsFunc(acceptable, issuedBy) {
		return nil
	}
	return signer
}
