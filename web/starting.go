package web

import pb "github.com/seatline/seatline/gen/seatline/v1"

// Starting is what a form offers for a new commander.
func (v *Visit) Starting() (*pb.Settings, error) {
	return v.pages.Tenants.Starting(v.Context(), v.Site.Tenant, v.Game)
}
