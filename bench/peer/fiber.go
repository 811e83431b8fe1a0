package main

import (
	"net"
	"strconv"

	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/middleware/idempotency"
)

// serveFiber puts Fiber's idempotency middleware, with its default in-memory storage, before s.
func serveFiber(listener net.Listener, s service) error {
	write := func(c fiber.Ctx) error {
		body, err := s.write("", c.Params("id"), c.Body())
		if err != nil {
			return err
		}
		c.Set(fiber.HeaderContentType, fiber.MIMEApplicationJSON)
		return c.Status(statusFor(c.Params("id"))).Send(body)
	}
	app := fiber.New()
	app.Use(idempotency.New(idempotency.Config{KeyHeader: "Idempotency-Key"}))
	app.Post("/api/orders", write)
	app.Post("/api/orders/:id/confirm", write)
	app.Get("/effects", func(c fiber.Ctx) error {
		count, err := s.effects()
		if err != nil {
			return err
		}
		return c.SendString(strconv.Itoa(count))
	})
	return app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true})
}
