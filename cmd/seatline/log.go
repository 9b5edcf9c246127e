package main

type logCmd struct{}
