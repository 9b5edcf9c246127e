package studioapi

import (
	"context"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/owners"
)

// ownerService passes each call to the domain, which holds every rule, with the owner who made it.
type ownerService struct{ owners *owners.Service }

func (s ownerService) DescribeGame(ctx context.Context, req *v1.DescribeGameRequest) (*v1.DescribeGameResponse, error) {
	return s.owners.DescribeGame(ctx, owner(ctx), req)
}

func (s ownerService) GetConsole(ctx context.Context, req *v1.GetConsoleRequest) (*v1.GetConsoleResponse, error) {
	return s.owners.GetConsole(ctx, owner(ctx), req)
}

func (s ownerService) CreateCommander(ctx context.Context, req *v1.CreateCommanderRequest) (*v1.CreateCommanderResponse, error) {
	return s.owners.CreateCommander(ctx, owner(ctx), req)
}

func (s ownerService) UpdateCommander(ctx context.Context, req *v1.UpdateCommanderRequest) (*v1.UpdateCommanderResponse, error) {
	return s.owners.UpdateCommander(ctx, owner(ctx), req)
}

func (s ownerService) RetireCommander(ctx context.Context, req *v1.RetireCommanderRequest) (*v1.RetireCommanderResponse, error) {
	return s.owners.RetireCommander(ctx, owner(ctx), req)
}

func (s ownerService) RotateCommanderToken(ctx context.Context, req *v1.RotateCommanderTokenRequest) (*v1.RotateCommanderTokenResponse, error) {
	return s.owners.RotateCommanderToken(ctx, owner(ctx), req)
}

func (s ownerService) RevokeCommanderTokens(ctx context.Context, req *v1.RevokeCommanderTokensRequest) (*v1.RevokeCommanderTokensResponse, error) {
	return s.owners.RevokeCommanderTokens(ctx, owner(ctx), req)
}

func (s ownerService) RevokeConnection(ctx context.Context, req *v1.RevokeConnectionRequest) (*v1.RevokeConnectionResponse, error) {
	return s.owners.RevokeConnection(ctx, owner(ctx), req)
}

func (s ownerService) SetSeatSettings(ctx context.Context, req *v1.SetSeatSettingsRequest) (*v1.SetSeatSettingsResponse, error) {
	return s.owners.SetSeatSettings(ctx, owner(ctx), req)
}

func (s ownerService) TakeSeat(ctx context.Context, req *v1.TakeSeatRequest) (*v1.TakeSeatResponse, error) {
	return s.owners.TakeSeat(ctx, owner(ctx), req)
}

func (s ownerService) HandOverSeat(ctx context.Context, req *v1.HandOverSeatRequest) (*v1.HandOverSeatResponse, error) {
	return s.owners.HandOverSeat(ctx, owner(ctx), req)
}

func (s ownerService) WithdrawCommander(ctx context.Context, req *v1.WithdrawCommanderRequest) (*v1.WithdrawCommanderResponse, error) {
	return s.owners.WithdrawCommander(ctx, owner(ctx), req)
}

func (s ownerService) ReadApproval(ctx context.Context, req *v1.ReadApprovalRequest) (*v1.ReadApprovalResponse, error) {
	return s.owners.ReadApproval(ctx, owner(ctx), req)
}

func (s ownerService) ResolveApproval(ctx context.Context, req *v1.ResolveApprovalRequest) (*v1.ResolveApprovalResponse, error) {
	return s.owners.ResolveApproval(ctx, owner(ctx), req)
}

func (s ownerService) ListPolicies(ctx context.Context, req *v1.ListPoliciesRequest) (*v1.ListPoliciesResponse, error) {
	return s.owners.ListPolicies(ctx, owner(ctx), req)
}

func (s ownerService) ExportPolicy(ctx context.Context, req *v1.ExportPolicyRequest) (*v1.ExportPolicyResponse, error) {
	return s.owners.ExportPolicy(ctx, owner(ctx), req)
}

func (s ownerService) ImportPolicy(ctx context.Context, req *v1.ImportPolicyRequest) (*v1.ImportPolicyResponse, error) {
	return s.owners.ImportPolicy(ctx, owner(ctx), req)
}

func (s ownerService) RollBackPolicy(ctx context.Context, req *v1.RollBackPolicyRequest) (*v1.RollBackPolicyResponse, error) {
	return s.owners.RollBackPolicy(ctx, owner(ctx), req)
}

func (s ownerService) StartPractice(ctx context.Context, req *v1.StartPracticeRequest) (*v1.StartPracticeResponse, error) {
	return s.owners.StartPractice(ctx, owner(ctx), req)
}

func (s ownerService) SendMessage(ctx context.Context, req *v1.SendMessageRequest) (*v1.SendMessageResponse, error) {
	return s.owners.SendMessage(ctx, owner(ctx), req)
}

func (s ownerService) ListMessages(ctx context.Context, req *v1.ListMessagesRequest) (*v1.ListMessagesResponse, error) {
	return s.owners.ListMessages(ctx, owner(ctx), req)
}
