package studioapi

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/tenants"
)

type keyService struct{ tenants *tenants.Service }

func (s keyService) CreateKey(ctx context.Context, req *v1.CreateKeyRequest) (*v1.CreateKeyResponse, error) {
	key, secret, err := s.tenants.CreateKey(ctx, principal(ctx).Tenant, req.GetName())
	if err != nil {
		return nil, err
	}
	return &v1.CreateKeyResponse{Key: keyMessage(ctx, key), Secret: secret}, nil
}

func (s keyService) ListKeys(ctx context.Context, req *v1.ListKeysRequest) (*v1.ListKeysResponse, error) {
	keys, next, err := paged(req, func(k tenants.Key) string { return k.ID }, func(after string, limit int32) ([]tenants.Key, error) {
		return s.tenants.ListKeys(ctx, principal(ctx).Tenant, tenants.Page{After: after, Size: limit})
	})
	if err != nil {
		return nil, err
	}
	messages := each(keys, func(k tenants.Key) *v1.StudioKey { return keyMessage(ctx, k) })
	return &v1.ListKeysResponse{Keys: messages, NextPageToken: next}, nil
}

func (s keyService) RevokeKey(ctx context.Context, req *v1.RevokeKeyRequest) (*v1.RevokeKeyResponse, error) {
	key, err := s.tenants.RevokeKey(ctx, principal(ctx).Tenant, req.GetKey())
	if err != nil {
		return nil, err
	}
	return &v1.RevokeKeyResponse{Key: keyMessage(ctx, key)}, nil
}

func keyMessage(ctx context.Context, k tenants.Key) *v1.StudioKey {
	message := &v1.StudioKey{
		Id: k.ID, Environment: k.Env, Name: k.Name, Hint: k.Hint,
		Current: k.ID == principal(ctx).KeyID, CreatedAt: timestamppb.New(k.CreatedAt),
	}
	if k.RevokedAt != nil {
		message.RevokedAt = timestamppb.New(*k.RevokedAt)
	}
	return message
}
