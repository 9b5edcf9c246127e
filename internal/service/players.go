package service

func (r *replica) mountPlayers() error {
	return nil
}
