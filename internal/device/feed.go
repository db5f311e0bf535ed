package device

import (
	"context"

	"github.com/vkblas/vkblas/vk"
)

// longTask is how many submissions, of about 0.1 s each, a task must fill before it is worth cancelling.
const longTask = 16

// pieces cuts commands into runs of about one submission.
func (d *Device) pieces(commands []vk.Command) (pieces [][]vk.Command) {
	first, cost, most := 0, 0, d.gpu.MaxSubmission()
	for i := range commands {
		if cost += commands[i].Cost; cost >= most || i+1 == len(commands) {
			pieces, first, cost = append(pieces, commands[first:i+1]), i+1, 0
		}
	}
	return pieces
}

// feed is enqueue for a long task. It stays just ahead of the device, so that the end of ctx drops the rest.
// Its ticket is that of the last piece that was queued, even beside an error.
func (d *Device) feed(ctx context.Context, pieces [][]vk.Command, uses []Use, s scratch) (last vk.Ticket, stale bool, err error) {
	const ahead = 3
	err = d.Alone(ctx, func(alone context.Context) (err error) {
		tickets := make([]vk.Ticket, len(pieces))
		for i := 0; i < len(pieces) && err == nil && !stale; i++ {
			if i >= ahead {
				if err := d.Wait(ctx, tickets[i-ahead]); err != nil {
					return err
				}
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			tickets[i], stale, err = d.enqueue(alone, pieces[i], &Task{Uses: uses}, s)
			last = max(last, tickets[i])
		}
		return err
	})
	return last, stale, err
}
