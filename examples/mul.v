// A multiplier modulo q = 2^127 - 1, for docs/reference/devices.md. It takes one bit of y in each cycle.
// Its result may be q in place of 0.
module mul (
    input wire clk,
    input wire rst,
    input wire go,
    input wire [126:0] x,
    input wire [126:0] y,
    output reg [126:0] z,
    output wire ready
);
    reg [6:0] left;
    assign ready = left == 0;

    // 2^127 = 1, so doubling is a rotation, and a carry out of the top comes in at the bottom.
    wire [127:0] sum = {1'b0, z[125:0], z[126]} + (y[left-1] ? {1'b0, x} : 128'd0);

    always @(posedge clk)
        if (rst) left <= 0;
        else if (go) {z, left} <= {127'd0, 7'd127};
        else if (!ready) {z, left} <= {sum[126:0] + {126'd0, sum[127]}, left - 7'd1};
endmodule
