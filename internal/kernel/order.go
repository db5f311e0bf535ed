package kernel

// tilePackets is how many packets a lane loads before it adds to its total.
const tilePackets = 4

// order fixes the arithmetic of a reduction, and with it the result's bits. It
// depends on the routine and the number of packets, and on nothing else.
//
// The packets are cut into segments of lanes × tiles × tilePackets. Within a
// segment they are dealt to the lanes in turn. One lane of one segment is a
// leaf: it sums each tile pairwise, and merges the tiles one after another.
// The leaves, numbered along the vector, are merged in a perfect binary tree,
// neighbours first, and a missing leaf changes nothing. So the tree can be cut
// between invocations, workgroups and dispatches at any level.
//
// docs/arithmetic.md describes this order, and model_test.go is a bit-exact model.
type order struct{ lanes, tiles int }

// lanesFor gives each lane four to eight tiles, so that the tree is a small part
// of the work. Short vectors keep up to fewest lanes, whose loads share cache lines.
func lanesFor(packets, fewest int) int {
	fourTilesEach := powerOfTwo(packets/(4*tilePackets)+1) / 2
	return max(fourTilesEach, min(powerOfTwo(ceilDiv(packets, tilePackets)), fewest))
}

// vectorOrder is for a reduction of one or two vectors.
func vectorOrder(packets, inputs int) order {
	const mostLanes = 256
	if lanes := lanesFor(packets, 2*inputs); lanes <= mostLanes {
		return order{lanes, 8}
	}
	return order{mostLanes, 4}
}

// A matrix has other rows or columns to fill a workgroup with.
const matrixLanes = 32

// columnOrder is for gemv's sums down a column.
func columnOrder(packets int) order {
	if packets <= 2*tilePackets {
		return order{1, 8}
	}
	return order{min(lanesFor(packets, 2), matrixLanes), 8}
}

// rowOrder is for gemv's sums along a row, where each column counts as a packet.
func rowOrder(columns int) order {
	const tiles = 16
	return order{min(powerOfTwo(ceilDiv(columns, tiles*tilePackets)), matrixLanes), tiles}
}
