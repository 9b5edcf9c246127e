package game

import "github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"

// Benchmarks is the management API of series, with the key attached.
func (c *Client) Benchmarks() seatlinev1connect.SeriesServiceClient {
	return seatlinev1connect.NewSeriesServiceClient(c.management.rpc(c.cfg.URL))
}
