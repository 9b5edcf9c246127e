package service

func (r *replica) mountConsole() error { return nil }
