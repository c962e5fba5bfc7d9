-- wrk's requests: three searches to each order. It prints a result only if every request succeeded.
local requests = {}
local sent = 0

local function order(number)
    local lines = {}
    for i = 1, 1 + number % 9 do
        lines[i] = string.format('{"product": %d, "count": %d}', number * i % 500, i)
    end
    return string.format('{"customer": "customer %d", "lines": [%s]}', number, table.concat(lines, ", "))
end

function init()
    for i = 1, 200 do
        local headers = {Authorization = "Bearer user" .. i % 50, Accept = "application/json"}
        if i % 4 == 0 then
            headers["Content-Type"] = "application/json"
            requests[i] = wrk.format("POST", "/shop", headers, order(i))
        else
            requests[i] = wrk.format("GET", string.format("/shop?tag=tag%d&limit=%d", i % 13, 5 + i % 20), headers)
        end
    end
end

function request()
    sent = sent + 1
    return requests[sent % #requests + 1]
end

function done(summary, latency)
    local errors = summary.errors
    if summary.requests > 0 and errors.connect + errors.read + errors.write + errors.status + errors.timeout == 0 then
        print(string.format("result %f %f", summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e3))
    end
end
