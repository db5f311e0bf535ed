package core

import "github.com/vkblas/vkblas/vk"

// Choose is the choice of a device, for lists of devices that this machine lacks.
var Choose = choose

// InterceptShared makes ordinary handles share an intercepted instance, until restore is called.
func InterceptShared(intercept vk.Interceptor) (restore func(), err error) {
	registry.Lock()
	defer registry.Unlock()
	intercepted, err := connect(intercept)
	if err != nil {
		return nil, err
	}
	usual := registry.shared
	registry.shared = intercepted
	return func() {
		registry.Lock()
		defer registry.Unlock()
		registry.shared = usual
	}, nil
}

// Proofs counts the questions that took a visit to every member.
func (t *Table) Proofs() int { return len(t.proofs) }
