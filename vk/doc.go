// Package vk is the small part of Vulkan 1.2 that compute work needs: device
// discovery, memory reached by device address, compute pipelines and one
// in-order command stream per device. It knows no BLAS, and needs no cgo.
//
// Most programs want package blas, which is built on this one. Here a wrong
// address or size is not caught and can reset the GPU.
//
// A [Device] is safe for concurrent use. Work is described as [Command] values
// and handed to [Device.Enqueue], which returns a [Ticket] to wait for.
package vk
