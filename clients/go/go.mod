module onceward/clients/go

go 1.26.0
