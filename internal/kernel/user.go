package kernel

import (
	"crypto/sha256"

	"github.com/vkblas/vkblas/vk"
)

// CompileUsers compiles a user's shader. A pipeline lasts as long as the device, so the same code gets the same one.
func (l *Launcher) CompileUsers(code []byte) (vk.Pipeline, error) {
	key := sha256.Sum256(code)
	if known, ok := l.users.Load(key); ok {
		return known.(vk.Pipeline), nil
	}
	pipeline, err := l.device.Compile(vk.Shader{Code: code})
	if err == nil {
		l.users.Store(key, pipeline)
	}
	return pipeline, err
}

// User is one dispatch of a user's shader.
type User struct {
	Pipeline vk.Pipeline
	Push     [vk.PushBytes]byte
	// Groups may be rounded up, to fill a grid of two dimensions.
	Groups, Cost int
}

// Workspace implements Job.
func (*User) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (u *User) Append(_ *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	if u.Groups == 0 {
		return commands, nil
	}
	rows := ceilDiv(u.Groups, vk.MaxGroups)
	return append(commands, vk.Dispatch(u.Pipeline, &u.Push, ceilDiv(u.Groups, rows), rows, u.Cost)), nil
}
