package capi

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// C knows a handle, stream, event or graph by a token that is never reused, from a range that no small integer or ordinary pointer is in.
const firstToken, tokenStep = 0x766b << 32, 16

var tokensIssued atomic.Int64

// tokens holds the live objects of one kind.
type tokens[T any] struct {
	mu   sync.RWMutex
	live map[int]*T
}

func (t *tokens[T]) add(object *T) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.live == nil {
		t.live = map[int]*T{}
	}
	token := firstToken + tokenStep*int(tokensIssued.Add(1))
	t.live[token] = object
	return token
}

// find returns nil for a token that is not live.
func (t *tokens[T]) find(token int) *T {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.live[token]
}

// take is find, and ends the token.
func (t *tokens[T]) take(token int) *T {
	t.mu.Lock()
	defer t.mu.Unlock()
	object := t.live[token]
	delete(t.live, token)
	return object
}

func (t *tokens[T]) list() []int {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return slices.Collect(maps.Keys(t.live))
}

// known is an object that was looked up, or the error for its token.
func known[T any](object *T, kind string, token int, refusal error) (*T, error) {
	switch {
	case object != nil:
		return object, nil
	case token == 0:
		return nil, fail(refusal, "the %s is null", kind)
	default:
		return nil, fail(refusal, "%s %#x was destroyed or never created", kind, uint64(token))
	}
}

// create makes an object once it is sure that its token can be stored at out.
func (t *tokens[T]) create(name string, out int, build func() (*T, error)) error {
	if err := store(name, out, 0); err != nil {
		return err
	}
	object, err := build()
	if err != nil {
		return err
	}
	return store(name, out, t.add(object))
}
