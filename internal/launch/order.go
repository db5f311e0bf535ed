package launch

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
// docs/numerics.md describes this order, and order_test.go holds a bit-exact model.
type order struct{ lanes, tiles int }

func (o order) segmentPackets() int { return o.lanes * o.tiles * tilePackets }

// vectorOrder gives short vectors few lanes, so that each lane has several loads in flight.
func vectorOrder(packets int) order {
	const tiles = 4
	switch {
	case packets <= 32:
		return order{powerOfTwo(ceilDiv(packets, tilePackets)), tiles}
	case packets <= 256:
		return order{powerOfTwo(ceilDiv(packets, 2*tilePackets)), tiles}
	default:
		return order{min(powerOfTwo(ceilDiv(packets, tiles*tilePackets)), 256), tiles}
	}
}

// A matrix has other rows or columns to fill a workgroup with.
const matrixLanes, matrixTiles = 32, 8

// columnOrder is for gemv's sums down a column.
func columnOrder(packets int) order {
	return order{min(vectorOrder(packets).lanes, matrixLanes), matrixTiles}
}

// rowOrder is for gemv's sums along a row, where each column counts as a packet.
func rowOrder(columns int) order {
	return order{min(powerOfTwo(ceilDiv(columns, matrixTiles*tilePackets)), matrixLanes), matrixTiles}
}
