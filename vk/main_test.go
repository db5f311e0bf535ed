package vk_test

import (
	"testing"

	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
