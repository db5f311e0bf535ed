package shader

import "errors"

// Bind fails, since there is no RADV here.
func Bind(string, map[string]any) error { return errors.ErrUnsupported }
