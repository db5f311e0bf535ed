package capi

import (
	"fmt"

	"github.com/vkblas/vkblas/internal/status"
)

var libraryEntries = []Entry{
	inC("const char *", "vkblas_last_error", ""),
	inC("const char *", "rocblas_status_to_string", "rocblas_status status"),
	inC("void", "rocblas_initialize", ""),
}

// VersionText is such as "4.4.0".
func (api *API) VersionText() string {
	return fmt.Sprintf("%d.%d.%d", api.Version[0], api.Version[1], api.Version[2])
}

func versionEntries(api *API) []Entry {
	text := api.VersionText() + ".vkblas"
	size := len(text) + 1
	return []Entry{
		entry(api.Name+"_get_version_string_size", "size_t *len", func(_ *Library, args []int) error { return store("len", args[0], size) }),
		entry(api.Name+"_get_version_string", "char *buf,size_t len", func(_ *Library, args []int) error {
			if args[0] != 0 && uint(args[1]) < uint(size) {
				return fail(status.InvalidSize, "buf has %d bytes, and the text needs %d", args[1], size)
			}
			return storeText("buf", args[0], text)
		}),
	}
}
