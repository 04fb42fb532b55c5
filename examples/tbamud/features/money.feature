Feature: Money

  Background:
    Given I add player and character "Tester"
    And I set the character's gold to "10000"

  Scenario: Bread is paid for
    Given the character is in "bakery"
    And the server is started
    When I log on as "Tester"
    And I enter the game
    And I type "list"
    And I remember "A bread +(\d+)" as "price"
    And I type "buy bread"
    Then I see "That'll be {price} coins"
    When I log off
    Then the character's saved gold is "9987"

  Scenario: Three days' rent
    Given rent is charged
    And the character is in "reception"
    And the character carries "long sword"
    And the server is started
    When I log on as "Tester"
    And I enter the game
    And I type "rent"
    Then I see "110 gold coins per day"
    When the server is down for "3" days
    And I log on as "Tester"
    And I enter the game
    And I type "inventory"
    Then I see "a long sword"
    And the character's saved gold is "9670"
