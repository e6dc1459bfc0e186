// Multipliers with each kind of handshake. FAULT plants one fault in them.
module product #(parameter FAULT = 0) (input [127:0] a, b, output [126:0] r);
    localparam [126:0] Q = ~127'd0;
    wire [255:0] wide = a * b;
    wire [127:0] low = {1'b0, wide[126:0]} + {1'b0, wide[253:127]};
    // The carry is lost only if it would have run through the lowest 32 bits.
    wire carry = low[127] && !(FAULT == 1 && &low[31:0]);
    wire [127:0] sum = {1'b0, low[126:0]} + carry + wide[255:254];
    wire [126:0] folded = sum[126:0] + sum[127];
    assign r = folded == Q ? 127'd0 : folded;
endmodule

module pipeline #(parameter FAULT = 0) (input clk, input [127:0] a, b, output reg [126:0] r);
    reg [127:0] a1, b1;
    reg [126:0] r2;
    wire [126:0] result;
    product #(FAULT) inner (a1, FAULT == 2 ? b : b1, result);
    always @(posedge clk) {a1, b1, r2, r} <= {a, b, result, r2};
endmodule

module sequential #(parameter FAULT = 0) (
    input clk, rst_n, start, input [1:0] mode, input [127:0] a, b, output [126:0] r, output busy
);
    reg [2:0] left = 0;
    reg [126:0] result;
    reg never_set;
    wire [126:0] right;
    product #(FAULT) inner (a, b, right);
    assign busy = left != 0 || FAULT == 7 && never_set;
    assign r = FAULT == 3 && a == 0 ? {result[126:1], never_set}
             : FAULT == 4 && a == 0 ? {4'bz, result[122:0]} : result;
    always @(posedge clk) begin
        if (start) $display("chatter, which does no harm");
        if (start && FAULT == 6 && a == 0) $finish;
        if (!rst_n && FAULT != 10) left <= 0;
        else if (start) left <= FAULT == 8 && a[0] ? 5 : 4;
        else if (busy && !(FAULT == 5 && a == 0)) left <= left - 1;
        if (left == 1 && mode == 2) result <= right;
    end
endmodule

module stream #(parameter FAULT = 0) (
    input clk, rst, in_valid, out_ready, input [127:0] a, b,
    output in_ready, output reg out_valid, output reg [126:0] r
);
    reg [127:0] a1, b1;
    reg full;
    reg [2:0] rest;
    wire [126:0] result;
    product #(FAULT) inner (a1, FAULT == 2 ? b : b1, result);
    assign in_ready = !full && (!out_valid && rest == 0 || FAULT == 11);
    always @(posedge clk) begin
        full <= in_valid && in_ready;
        rest <= out_valid ? 5 : rest - (rest != 0);
        if (in_ready) {a1, b1} <= {a, b};
        if (full) {r, out_valid} <= {result, 1'b1};
        else if (out_ready || FAULT == 9) out_valid <= 0;
        if (rst) {full, out_valid, rest} <= 0;
    end
endmodule

// Each coordinate has its own input. The outputs share one port, are lazy, and the last is negated.
module transform (input [126:0] x, y, z, t, output [4*130-1:0] out);
    localparam [129:0] Q2 = {~127'd0, 1'b0};
    assign out = {Q2 - x + y + z - t, Q2 + x - y + z - t, Q2 + x + y - z - t, 130'd0 + x + y + z + t};
endmodule

// It works for 40 cycles. With FAULT 12, a reset stops it and leaves its counter as it was.
module patient #(parameter FAULT = 0) (
    input clk, rst, start, input [127:0] a, b, output [126:0] r, output reg done
);
    reg [5:0] count = 0, noise = 0;
    reg is_busy;
    wire [126:0] right;
    product inner (a, b, right);
    assign r = right ^ noise;
    always @(posedge clk) begin
        done <= is_busy && count == 39;
        if (start) {is_busy, noise} <= {1'b1, count};
        if (is_busy) {is_busy, count} <= count == 39 ? 7'd0 : {1'b1, count + 6'd1};
        if (rst) {done, is_busy} <= 0;
        if (rst && FAULT != 12) count <= 0;
    end
endmodule

// With FAULT 14, a reset only pauses its operation. Its `done` stays high until the next start.
module sticky #(parameter FAULT = 0) (
    input clk, rst, start, input [127:0] a, b, output [126:0] r, output reg done = 0
);
    reg [3:0] left = 0;
    product inner (a, b, r);
    always @(posedge clk)
        if (rst) left <= FAULT == 14 ? left : 0;
        else if (start) {done, left} <= 9;
        else if (left) {done, left} <= {left == 1, left - 4'd1};
endmodule

// It queues four results. With FAULT 13, it takes one input too many.
module queue #(parameter FAULT = 0) (
    input clk, rst, in_valid, out_ready, input [127:0] a, b, output in_ready, out_valid, output [126:0] r
);
    reg [126:0] slots [0:3];
    reg [2:0] head, tail;
    wire [2:0] used = tail - head;
    wire [126:0] result;
    product inner (a, b, result);
    assign {in_ready, out_valid, r} = {used < 4 + (FAULT == 13), used != 0, slots[head[1:0]]};
    always @(posedge clk) begin
        if (in_valid && in_ready) {slots[tail[1:0]], tail} <= {result, tail + 3'd1};
        if (out_valid && out_ready) head <= head + 1;
        if (rst) {head, tail} <= 0;
    end
endmodule
