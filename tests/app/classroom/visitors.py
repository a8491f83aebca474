"""Browsers in a room, on the test client."""

KEY = "the-teachers-key"


class Browser:
    """One visitor's own headers, on a client that they all share, as a class shares an address."""

    def __init__(self, client, **headers):
        self.client, self.headers = client, headers

    def get(self, path, **query):
        return self.client.get(path, params=query or None, headers=self.headers)

    def post(self, action, **body):
        return self.client.post(f"/api/room/{action}", json=body, headers=self.headers)

    def submit(self, path, **form):
        return self.client.post(path, data=form, headers={**self.headers, "HX-Request": "true"})

    def join(self):
        reply = self.post("join")
        self.client.cookies.clear()
        if reply.status_code == 204:
            self.headers["Cookie"] = reply.headers["set-cookie"].partition(";")[0]
        return reply
